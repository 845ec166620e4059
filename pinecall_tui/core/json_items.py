"""Reading a list out of JSON that arrives in pieces, one item at a time."""

import json
import re
from collections.abc import Iterable, Iterator


def items_of(pieces: Iterable[str], field: str) -> Iterator[object]:
    """The objects of the first list under that name. A ValueError if it never opens, or ends."""
    opening = re.compile(rf'"{re.escape(field)}"\s*:\s*\[')
    decoder, text, is_open = json.JSONDecoder(), "", False
    for piece in pieces:
        text += piece
        if not is_open and (found := opening.search(text)):
            text, is_open = text[found.end() :], True
        while is_open and (text := text.lstrip(" \t\r\n,")):
            if text[0] == "]":
                return
            try:
                item, end = decoder.raw_decode(text)
            except ValueError:
                break  # The rest of it is in a later piece.
            yield item
            text = text[end:]
    raise ValueError(f"no whole list of {field}")
