"""What is typed into search: words and filters, with case and accents folded away."""

import functools
import re
import unicodedata
from typing import NamedTuple

from pinecall_tui.models.cases.case import APPROVED, PENDING, STATUSES
from pinecall_tui.models.filters import chosen, since_of, terms_of, values_of, versions_of
from pinecall_tui.models.identity import PRODUCTION, SANDBOX

FILTERS = ("judge", "since", "version", "agent", "source", "env", "group", "status")
_CHOICES = {"source": ("call", "simulation", "person"), "env": (PRODUCTION, SANDBOX)}
_STATUS_WORDS = {"waiting": PENDING, "nightly": APPROVED} | {status: status for status in STATUSES}
_NOT_A_WORD = re.compile(r"[^a-z0-9]+")
# Scripts written without spaces: each character is a token, and a word is a run of them.
_UNSPACED = (
    (0xE00, 0xEFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0x9FFF),
    (0x20000, 0x3FFFF),
)
_NO_DECOMPOSITION = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ـ": ""}
)


def fold(text: str) -> str:
    """Tokens parted by single spaces. Both the index and the query pass through here."""
    if text.isascii():
        return _NOT_A_WORD.sub(" ", text.lower()).strip()
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_NO_DECOMPOSITION)
    return " ".join("".join(map(_fold_character, plain)).split())


@functools.cache
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf", "Sk"):
        return ""
    is_unspaced = any(first <= ord(character) <= last for first, last in _UNSPACED)
    if category == "So" or (category[0] == "L" and is_unspaced):
        return f" {character} "
    return character if category[0] in "LNM" else " "


def starts_a_word(typed: str, name: str) -> bool:
    """As the index matches a filter: `stump` finds `never-stumped`."""
    return f" {fold(typed)}" in f" {fold(name)}"


class Query(NamedTuple):
    """Every term must match, each as the start of a word or of a run of words."""

    words: tuple[str, ...] = ()
    filters: tuple[tuple[str, str], ...] = ()
    statuses: tuple[str, ...] | None = None
    since: float | None = None

    def __bool__(self) -> bool:
        return bool(self.words or self.filters) or (self.statuses, self.since) != (None, None)


NO_CASES = Query(statuses=())


def parse_query(typed: str) -> Query:
    """Raises BadFilter."""
    words, filters, statuses, since = [], [], None, None
    for name, value in terms_of(typed, FILTERS):
        if name is None:
            words.append(fold(value))
        elif name == "status":
            statuses = tuple(
                {_STATUS_WORDS[word] for word in chosen(name, value, [*_STATUS_WORDS])}
            )
        elif name == "since":
            since = since_of(value)
        elif name == "version":
            filters.append((name, ",".join(map(str, versions_of(value)))))
        else:
            parts = chosen(name, value, _CHOICES[name]) if name in _CHOICES else values_of(value)
            filters.append((name, ",".join(filter(None, map(fold, parts)))))
    return Query(tuple(filter(None, words)), tuple(filters), statuses, since)
