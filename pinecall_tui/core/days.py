"""Days as the gateway counts them, in UTC, and the units of a span such as `12h`."""

from datetime import UTC, date, datetime

DAY_S = 86_400
UNIT_S = {"s": 1, "m": 60, "h": 3600, "d": DAY_S, "w": 7 * DAY_S}


def utc_date(moment: float) -> date:
    return datetime.fromtimestamp(moment, UTC).date()


def day_of(moment: float) -> str:
    """`2026-05-01`."""
    return utc_date(moment).isoformat()
