"""What is typed into search: words and filters, with case and accents folded away."""

import functools
import re
import unicodedata
from typing import NamedTuple

from pinecall_tui.models.cases import APPROVED, PENDING, STATUSES

FILTERS = ("judge", "agent", "source", "env", "group", "status")
_STATUS_WORDS = {"waiting": PENDING, "nightly": APPROVED} | {status: status for status in STATUSES}
_TERM = re.compile(r'(?:([a-z]+):)?(?:"([^"]*)"?|(\S*))', re.IGNORECASE)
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


class Query(NamedTuple):
    """Every term must match, each as the start of a word or of a run of words."""

    words: tuple[str, ...] = ()
    filters: tuple[tuple[str, str], ...] = ()
    statuses: tuple[str, ...] | None = None

    def __bool__(self) -> bool:
        return bool(self.words or self.filters or self.statuses is not None)


def parse_query(typed: str) -> Query:
    words, filters, statuses = [], [], None
    for term in _TERM.finditer(typed):
        name, value = (term[1] or "").lower(), fold(term[2] or term[3] or "")
        if name not in FILTERS:
            words.append(fold(term[0]))
        elif name == "status" and value:
            statuses = tuple({to for word, to in _STATUS_WORDS.items() if word.startswith(value)})
        elif value:
            # Commas part the values of which any one may match.
            choices = (term[3] or "").split(",") if term[3] else [value]
            filters.append((name, ",".join(filter(None, map(fold, choices)))))
    return Query(tuple(filter(None, words)), tuple(filters), statuses)
