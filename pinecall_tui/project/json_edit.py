"""Changing a JSON text to say something else, so that a diff shows only what changed."""

import codecs
import difflib
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pinecall_tui.core.files import decoded, write_text
from pinecall_tui.core.text import compact

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    """Of an object or a list, by its offsets in the text."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def rewrite_file(path: Path, raw: bytes, value: Any) -> None:
    """`raw` is what the file has. Its line ends, byte order mark and permissions stay too."""
    text = edited(decoded(raw, path), value)
    text = text.replace("\n", "\r\n") if b"\r\n" in raw else text
    mark = "\ufeff" * raw.startswith(codecs.BOM_UTF8)
    write_text(path, mark + text, mode=path.stat().st_mode & 0o777)


def edited(text: str, value: Any) -> str:
    """`text` is valid JSON. Its keys keep their order, and a new one follows its neighbour."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    indent = re.search(r"\n([ \t]+)\S", text)
    editor = _Editor(text, indent[1] if indent else "  ")
    return text[:start] + editor.rewrite(start, value, "") + text[end:]


def _fingerprint(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


class _Editor(NamedTuple):
    text: str
    indent: str

    def rewrite(self, start: int, new: Any, margin: str | None) -> str:
        """`margin` is the indent of the value's line, or None among others on one line."""
        old, end = _DECODER.raw_decode(self.text, start)
        if _fingerprint(old) == _fingerprint(new):
            return self.text[start:end]
        if not (old and new and type(old) is type(new) and isinstance(old, dict | list)):
            return self._written(new, margin)
        members = list(self._members(start, end))
        opening = self.text[start : members[0].start]
        inner = opening.rpartition("\n")[2] if "\n" in opening else None
        usual_gap = ", " if inner is None else f",\n{inner}"
        gaps = {
            member.start: self.text[before.end : member.start]
            for before, member in itertools.pairwise(members)
        }
        pieces: list[str] = []
        pairs = _paired_keys(members, new) if isinstance(new, dict) else _paired(members, new)
        for member, key, value in pairs:
            gap = gaps.get(member.start, usual_gap) if member else usual_gap
            if member:
                label = self.text[member.start : member.value_start]
                body = self.rewrite(member.value_start, value, inner)
            else:
                label, body = (
                    "" if key is None else f"{compact(key)}: ",
                    self._written(value, inner),
                )
            pieces += [gap if pieces else opening, label, body]
        return "".join(pieces) + self.text[members[-1].end : end]

    def _written(self, value: Any, margin: str | None) -> str:
        if margin is None:
            return compact(value)
        text = json.dumps(value, indent=self.indent, ensure_ascii=False)
        return text.replace("\n", f"\n{margin}")

    def _members(self, start: int, end: int) -> Iterator[_Member]:
        at = start + 1
        while (first := self._next_token(at)) < end - 1:
            key, value_start = None, first
            if self.text[start] == "{":
                key, at = _DECODER.raw_decode(self.text, first)
                value_start = self._next_token(at)
            value, at = _DECODER.raw_decode(self.text, value_start)
            yield _Member(key, value, first, value_start, at)

    def _next_token(self, at: int) -> int:
        between = _BETWEEN.match(self.text, at)
        return between.end() if between else at


# What was there, if anything; the key, in an object; and the value that it is to have.
_Pair = tuple[_Member | None, str | None, Any]


def _paired_keys(members: list[_Member], new: dict[str, Any]) -> list[_Pair]:
    old = {member.key: member for member in members}
    keys, names = [str(key) for key in old if key in new], list(new)
    for at, key in enumerate(names):
        if key not in old:
            keys.insert(keys.index(names[at - 1]) + 1 if at else 0, key)
    return [(old.get(key), key, new[key]) for key in keys]


def _paired(members: list[_Member], new: list[Any]) -> list[_Pair]:
    before = [_fingerprint(member.value) for member in members]
    matcher = difflib.SequenceMatcher(None, before, [*map(_fingerprint, new)], autojunk=False)
    pairs: list[_Pair] = []
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        reused = iter(members[old_start:old_end])
        pairs += [(next(reused, None), None, value) for value in new[new_start:new_end]]
    return pairs
