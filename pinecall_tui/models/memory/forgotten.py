"""Finding a forgotten fact in any text, by a fingerprint that does not contain its words."""

import hashlib
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar, cast

from pinecall_tui.models.calls.call import Call

T = TypeVar("T")
FORGOTTEN = "[forgotten]"
# A model's request has JSON inside its strings, so a word may have escapes in it and around it.
# A name made of hyphenated words is one word, and so is never taken for a fact.
_WORD = re.compile(r"\\[nrt]|((?:\\u[0-9a-f]{4}|[\w-])+)")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


class LoggedFact(NamedTuple):
    """A fact that a call recalled or taught. A golden's has neither an id nor a contact."""

    id: str | None
    text: str
    contact: str | None
    taught_by: str | None


def facts_in(call: Call) -> Iterator[LoggedFact]:
    for entry in call.entries:
        if entry.get("type") == "memory.ops":
            for op in (entry.get("data") or {}).get("ops") or ():
                for fact in op.get("facts") or ():
                    yield LoggedFact(
                        fact.get("id"), fact["text"], op.get("contact"), fact.get("source")
                    )


def _words_of(text: str) -> list[tuple[str, int, int]]:
    return [
        (_ESCAPE.sub(lambda code: chr(int(code[1], 16)), found[1]).casefold(), *found.span())
        for found in _WORD.finditer(text)
        if found[1]
    ]


def _bucket_of(word: str) -> str:
    """Too short to tell the word. It saves hashing at nearly every place in a text."""
    return f"{zlib.crc32(word.encode(errors='replace')) & 0xFF:02x}"


def _fingerprint(words: list[tuple[str, int, int]]) -> str:
    joined = " ".join(word for word, _, _ in words).encode(errors="replace")
    return f"{_bucket_of(words[0][0])}:{len(words)}:{hashlib.sha256(joined).hexdigest()[:16]}"


def fingerprints_of(texts: Iterable[str]) -> set[str]:
    """Case, spacing and punctuation make no difference."""
    return {_fingerprint(words) for words in map(_words_of, texts) if words}


class FactFilter:
    def __init__(self, fingerprints: Collection[str]) -> None:
        self._fingerprints = set(fingerprints)
        self._lengths: dict[str, set[int]] = {}
        for fingerprint in fingerprints:
            bucket, length, _ = fingerprint.split(":")
            self._lengths.setdefault(bucket, set()).add(int(length))

    def __bool__(self) -> bool:
        return bool(self._fingerprints)

    def __contains__(self, fact: str) -> bool:
        return bool(fingerprints_of([fact]) & self._fingerprints)

    def without(self, value: T, only_keys: Collection[str] | None = None) -> T:
        """A text, or the texts anywhere in a JSON value, with a mark in each fact's place."""
        return cast(T, self._walk(value, None, only_keys)) if self else value

    def _walk(self, value: Any, key: str | None, only_keys: Collection[str] | None) -> Any:
        if isinstance(value, dict):
            return {name: self._walk(item, name, only_keys) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._walk(item, key, only_keys) for item in value]
        is_wanted = isinstance(value, str) and (only_keys is None or key in only_keys)
        return self._text(value) if is_wanted else value

    def _text(self, text: str) -> str:
        words, kept, done = _words_of(text), [], 0
        for at, (word, start, _) in enumerate(words):
            for length in sorted(self._lengths.get(_bucket_of(word), ()), reverse=True):
                window = words[at : at + length]
                if start >= done and _fingerprint(window) in self._fingerprints:
                    kept += [text[done:start], FORGOTTEN]
                    done = window[-1][2]
        return "".join([*kept, text[done:]])
