"""The gateway matches letter for letter, so a forbidden phrase with a pasted quote never breaks."""

from pinecall_tui.core.text import ODD_SPACE, Json, one_line

_PLAIN = str.maketrans("‘’‚“”„‑", "'''\"\"\"-", "\xad\u200b\u2060\ufeff")
_NAMES = ("tools", "not_tools", "judges", "tool", "no_tool")


def with_plain_spellings(phrases: list[str]) -> list[str]:
    """Beside each one as written, not in its place: an agent may use either."""
    plain = dict.fromkeys(map(_plainly, phrases))
    known = set(phrases)
    return [*phrases, *(one for one in plain if one.strip() and one not in known)]


def even_out(golden: Json) -> list[str]:
    """Changes a checked golden in place. Returns the phrases that could be meant either way."""
    steps = [step for turn in golden.get("turns", []) for step in turn.get("then", [])]
    replies = [step["reply"] for step in steps if step.get("reply")]
    doubtful = []
    for checks in (golden.get("expect", {}), *steps, *replies):
        for field, value in checks.items():
            if field in ("not", "says_any"):
                checks[field] = with_plain_spellings(value)
            elif field in _NAMES:
                is_list = isinstance(value, list)
                checks[field] = [*map(one_line, value)] if is_list else one_line(value)
        doubtful += [one for one in checks.get("says", []) if _plainly(one) != one]
    return doubtful


def _plainly(phrase: str) -> str:
    return ODD_SPACE.sub(" ", phrase.translate(_PLAIN))
