"""Reading a list out of JSON that arrives in pieces, one item at a time."""

import json
import re
from collections.abc import Iterable, Iterator

_DECODER = json.JSONDecoder()
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_AFTER_A_VALUE = frozenset(" \t\r\n,:]}")


def items_of(pieces: Iterable[str], field: str, others: dict[str, object]) -> Iterator[object]:
    """The items of an object's list. Its other fields go into `others`.

    It ends without a ValueError only if the whole text was one valid object with that list.
    """
    reader, has_list = _Reader(pieces), False
    for _ in reader.members("{", "}"):
        name = reader.value()
        reader.expect(":")
        if name == field:
            has_list = True
            yield from (reader.value() for _ in reader.members("[", "]"))
        elif isinstance(name, str):
            others[name] = reader.value()
        else:
            raise ValueError("a field's name is not text")
    if reader.peek() or not has_list:
        raise ValueError(f"not one object with a list of {field}")


class _Reader:
    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces, self._text, self._at = iter(pieces), "", 0

    def _read_more(self) -> bool:
        """It doubles what is unread, so that a long value is parsed only a few times."""
        unread, added, length = self._text[self._at :], [], 0
        for piece in self._pieces:
            added.append(piece)
            if (length := length + len(piece)) > len(unread):
                break
        self._text, self._at = "".join([unread, *added]), 0
        return length > 0

    def peek(self) -> str:
        """The next character that is not a space. Empty at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(f"{mark} is missing")
        self._at += 1

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each member, for the caller to read it."""
        self.expect(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self.expect(",")
                yield
        self.expect(closing)

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except ValueError:
                pass  # The rest of it may be in a later piece.
            else:
                # So may the rest of a number.
                if self._text[end : end + 1] in _AFTER_A_VALUE:
                    self._at = end
                    return value
            if not self._read_more():
                raise ValueError("a value is malformed or cut short")
