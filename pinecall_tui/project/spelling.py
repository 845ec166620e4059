"""The gateway matches letter for letter, so a forbidden phrase with a pasted quote never breaks."""

import unicodedata
from typing import Any

from pinecall_tui.core.text import ODD_SPACE, Json, composed, one_line

_PLAIN = str.maketrans("‘’‚“”„‑", "'''\"\"\"-", "\xad\u200b\u2060\ufeff")
_NAMES = ("tools", "not_tools", "judges", "tool", "no_tool")
_EITHER_SPELLING = ("not", "says_any", "never_says")


def with_accents_joined(value: Any) -> Any:
    """A test as if saved in NFC, but for the lists that take both spellings."""
    if isinstance(value, list):
        return [*map(with_accents_joined, value)]
    if not isinstance(value, dict):
        return composed(value) if isinstance(value, str) else value
    names = [*map(composed, value)]
    if len(set(names)) < len(names):
        names = [*value]
    return {
        name: inner if name in _EITHER_SPELLING else with_accents_joined(inner)
        for name, inner in zip(names, value.values(), strict=True)
    }


def with_plain_spellings(phrases: list[str]) -> list[str]:
    """Beside each one as written, not in its place: an agent may use either."""
    joined = [
        *map(composed, phrases),
        *(unicodedata.normalize("NFC", phrase) for phrase in phrases),
    ]
    plain = dict.fromkeys([*joined, *map(_with_plain_punctuation, [*phrases, *joined])])
    known = set(phrases)
    return [*phrases, *(phrase for phrase in plain if phrase.strip() and phrase not in known)]


def normalize_phrases(golden: Json) -> list[str]:
    """Changes a checked golden in place. Returns the phrases at which the gateway may stop."""
    steps = [step for turn in golden.get("turns", []) for step in turn.get("then", [])]
    replies = [step["reply"] for step in steps if step.get("reply")]
    for checks in (golden.get("expect", {}), *steps, *replies):
        for field, value in checks.items():
            if field in ("not", "says_any"):
                checks[field] = with_plain_spellings(value)
            elif field in _NAMES:
                is_list = isinstance(value, list)
                checks[field] = [*map(one_line, value)] if is_list else one_line(value)
    # A step's only phrase is sent in each of its usual spellings.
    crowded = (reply for reply in replies if reply.get("says_any") or reply.get("says", [])[1:])
    said = (phrase for reply in crowded for phrase in reply.get("says", []))
    return [phrase for phrase in said if _with_plain_punctuation(phrase) != phrase]


def _with_plain_punctuation(phrase: str) -> str:
    return ODD_SPACE.sub(" ", phrase.translate(_PLAIN))
