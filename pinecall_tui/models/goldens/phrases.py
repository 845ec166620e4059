"""Finding a phrase in a reply, whatever its kind of quote, space, hyphen or accent."""

import re
import unicodedata
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from pinecall_tui.core.text import Json

_QUOTES = re.compile('["`\xab\xb4\xbb\u02b9-\u02bd\u2018-\u201f\u2032\u2033\u2039\u203a\uff02]')
_HYPHENS = re.compile("[\u2010-\u2015\u2212\ufe58\ufe63\uff0d]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufe0f\ufeff]")
# Accents, and the optional vowel points of Hebrew and Arabic. The breve of й is part of a letter.
_ACCENTS = re.compile("(?<!\u0438)[\u0300-\u036f]|[\u05b0-\u05bd\u064b-\u0652]")
# Without its accent, a word this short is part of many others: "sí" of "siempre".
_SHORT_WORD = 3
# Where models and word processors differ, and what each may write there.
_VARIANTS = (
    (re.compile("['\u2018\u2019]"), ("'", "\u2019")),
    (re.compile('["\u201c](.*?)["\u201d]'), (r'"\1"', "\u201c\\1\u201d")),
    (_HYPHENS, ("-",)),
    (re.compile("-"), ("\u2011", "\u2013")),
    (re.compile("[\xa0\u202f]"), (" ",)),
    (re.compile(r"(?<=\d) "), ("\xa0", "\u202f")),
)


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
        return not self.unsaid_in(replies)

    def unsaid_in(self, replies: Sequence[str]) -> list[str]:
        has_any = any(_is_said(phrase, replies) for phrase in self.says_any)
        missing = [phrase for phrase in self.says if not _is_said(phrase, replies)]
        return missing or ([] if has_any else list(self.says_any))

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


def with_usual_spellings(golden: Json) -> Json:
    """As it is sent. The gateway stops at a step whose phrase is not said letter for letter.

    So a reply step accepts the usual spellings, in `says_any`. That has room for one `says`.
    """
    golden = deepcopy(golden)
    steps = (step for turn in golden.get("turns") or () for step in turn.get("then") or ())
    for reply in filter(None, (step.get("reply") for step in steps)):
        varied = [phrase for phrase in reply.get("says") or () if len(_spellings(phrase)) > 1]
        if varied and not reply.get("says_any"):
            reply["says"].remove(varied[0])
            reply["says_any"] = varied[:1]
        if phrases := reply.get("says_any"):
            spellings = (spelling for phrase in phrases for spelling in _spellings(phrase))
            reply["says_any"] = list(dict.fromkeys(spellings))
    return golden


def _spellings(phrase: str) -> list[str]:
    found = [phrase]
    for place, variants in _VARIANTS:
        found += [place.sub(variant, known) for known in found for variant in variants]
        found = list(dict.fromkeys(found))
    return found
