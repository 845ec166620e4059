"""Finding a phrase in a reply, whatever its kind of quote, space, hyphen or accent."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.core.text import Json

_QUOTES = re.compile('["`\xab\xb4\xbb\u02b9-\u02bd\u2018-\u201f\u2032\u2033\u2039\u203a\uff02]')
_HYPHENS = re.compile("[\u2010-\u2015\u2212\ufe58\ufe63\uff0d]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufe0f\ufeff]")
# Accents, and the optional vowel points of Hebrew and Arabic. The breve of й is part of a letter.
_ACCENTS = re.compile("(?<!\u0438)[\u0300-\u036f]|[\u05b0-\u05bd\u064b-\u0652]")
# Without its accent, a word this short is part of many others: "sí" of "siempre".
_SHORT_WORD = 3


@dataclass(frozen=True)
class Phrases:
    """What one check asks of the agent's words."""

    says: tuple[str, ...] = ()
    says_any: tuple[str, ...] = ()
    never: tuple[str, ...] = ()

    @classmethod
    def of(cls, asked: Json) -> "Phrases":
        """From a golden's `expect` or `reply`."""
        return cls(*(tuple(asked.get(key) or ()) for key in ("says", "says_any", "not")))

    def to_json(self) -> Json:
        return {"says": self.says, "says_any": self.says_any, "not": self.never}

    def forbidden_in(self, replies: Sequence[str]) -> list[str]:
        return [phrase for phrase in self.never if _is_said(phrase, replies)]

    def are_said_in(self, replies: Sequence[str]) -> bool:
        has_any = not self.says_any or any(_is_said(phrase, replies) for phrase in self.says_any)
        return has_any and all(_is_said(phrase, replies) for phrase in self.says)

    def are_said_exactly_in(self, replies: Sequence[str]) -> bool:
        """As the gateway compares them: only case is ignored."""
        has_any = not self.says_any or any(_is_exact(phrase, replies) for phrase in self.says_any)
        return has_any and all(_is_exact(phrase, replies) for phrase in self.says)


def _is_exact(phrase: str, replies: Sequence[str]) -> bool:
    return any(phrase.casefold() in reply.casefold() for reply in replies)


def _is_said(phrase: str, replies: Sequence[str]) -> bool:
    if _is_exact(phrase, replies):
        return True
    sought = re.escape(plain := plain_spelling(phrase))
    if len(plain) <= _SHORT_WORD and plain.isalpha():
        sought = rf"\b{sought}\b"
    return bool(plain.strip()) and any(
        re.search(sought, plain_spelling(reply)) for reply in replies
    )


def plain_spelling(text: str) -> str:
    text = _INVISIBLE.sub("", _HYPHENS.sub("-", _QUOTES.sub("'", text)))
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", bare))
