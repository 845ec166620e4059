"""A percent and a moment as people type them, in a shell or in a form."""

import re
import time
from datetime import datetime

from pinecall_tui.core.days import UNIT_S


def percent_in(typed: str) -> int | None:
    found = re.fullmatch(r"(\d{1,3}) ?%?", typed)
    return int(found[1]) if found else None


def moment_in(typed: str) -> float | None:
    """`now`, `3h` for that long ago, or ISO 8601, which is local time unless it has a zone."""
    if span := re.fullmatch(r"(\d{1,9})([smhd])( ago)?", typed):
        return time.time() - int(span[1]) * UNIT_S[span[2]]
    try:
        return time.time() if typed == "now" else datetime.fromisoformat(typed).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
