"""A percent and a moment as people type them, in a shell or in a form."""

import re
import time
from datetime import datetime

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def percent_in(typed: str) -> int | None:
    found = re.fullmatch(r"(\d{1,3}) ?%?", typed)
    return int(found[1]) if found else None


def moment_in(typed: str) -> float | None:
    """`now`, `3h` for that long ago, or ISO 8601, which is local time unless it has a zone."""
    if span := re.fullmatch(r"(\d{1,9})([smhd])( ago)?", typed):
        return time.time() - int(span[1]) * _UNITS[span[2]]
    try:
        return time.time() if typed == "now" else datetime.fromisoformat(typed).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
