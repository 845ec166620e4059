"""The `name:value` filters of a search, and what is said of one that is mistyped."""

import contextlib
import re
import time
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta

from pinecall_tui.core.days import UNIT_S
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed, suggestion

_TERM = re.compile(r'(?:([a-z]+):)?(?:"([^"]*)"?|(\S*))', re.IGNORECASE)
# Addresses that have no `//`.
_SCHEMES = ("tel", "sip", "sips", "mailto", "whatsapp")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_BACK = {"today": 0, "yesterday": 1}


class BadFilter(Problem):
    """A search names a filter that does not exist, or gives one a value that it cannot take."""


def terms_of(typed: str, names: Sequence[str]) -> Iterator[tuple[str | None, str]]:
    """Each filter with its value, and each word or quoted phrase under None."""
    for term in _TERM.finditer(typed):
        name, value = (term[1] or "").lower(), term[2] or term[3] or ""
        if name in names:
            # It has no value while it is being typed.
            if value.strip(","):
                yield name, value
        elif not name:
            if value:
                yield None, value
        elif not value or value.startswith("//") or name in _SCHEMES:
            yield None, term[0]
        else:
            filters = [f"{known}:" for known in names]
            hint = suggestion(f"{name}:", filters) or f" The filters are {listed(filters)}."
            raise BadFilter(f'{name}: is not a filter.{hint} "{name}:…" in quotes is read as text.')


def values_of(value: str) -> list[str]:
    """Commas part the values of which any one may match."""
    return [part for part in value.split(",") if part]


def chosen(name: str, value: str, choices: Sequence[str]) -> list[str]:
    """The choices that start with any of the values."""
    found = []
    for part in values_of(value.lower()):
        if not (started := [choice for choice in choices if choice.startswith(part)]):
            hint = suggestion(part, list(choices))
            raise BadFilter(f"{name}: takes {listed(tuple(choices), 'or')}, not {part}.{hint}")
        found += started
    return found


def versions_of(value: str) -> tuple[int, ...]:
    for part in values_of(value):
        if not re.fullmatch("v?0*[1-9][0-9]{0,8}", part, re.IGNORECASE):
            raise BadFilter(f"version: takes a version of the settings, such as v3, not {part}.")
    return tuple(int(part.lstrip("vV")) for part in values_of(value))


def since_of(value: str, now: float | None = None) -> float:
    """A day starts at local midnight. A weekday is the last one, which may be today."""
    now = time.time() if now is None else now
    word, today = value.lower(), date.fromtimestamp(now)
    if span := re.fullmatch(r"([0-9]{1,6})([mhdw])", word):
        return max(now - int(span[1]) * UNIT_S[span[2]], 0)
    days_back = _DAYS_BACK | {day: (today.weekday() - at) % 7 for at, day in enumerate(_WEEKDAYS)}
    if len(days := [day for day in days_back if day.startswith(word)]) == 1:
        day = today - timedelta(days_back[days[0]])
        return datetime(day.year, day.month, day.day).timestamp()
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if (moment := datetime.fromisoformat(value).timestamp()) > now:
            raise BadFilter(f"since:{value} is in the future. Give a time that has passed.")
        return max(moment, 0)
    if number := re.fullmatch(r"([0-9]{1,6})(?:([hdw])[a-z]+)?", word):
        hint = f" Did you mean {number[1]}{number[2] or 'd'}?"
    else:
        hint = suggestion(word, list(days_back))
    raise BadFilter(f"since: takes a time such as 12h, 7d, friday or {today}, not {value}.{hint}")


def unknown_name(name: str, value: str, known: Collection[str]) -> str:
    """For a judge or an agent, which may exist although the cache does not know of it."""
    names = sorted(known)
    hint = suggestion(value, names) or f" The known ones are {listed(names)}."
    return f"No known {name} is named {value}.{hint}"
