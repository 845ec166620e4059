"""Metrics day by day."""

import datetime

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.insights import Day, Insights, Series

_MOST_DAYS = 30


INSIGHTS = Route("GET", "/v1/insights", Insights, query=("days", "day", "agent"), timeout_s=60)
SERIES = Route("GET", "/v1/insights/series", Series, query=("days", "day", "agent"), timeout_s=60)


def read_days(
    gateway: Gateway, agent: str | None, count: int, last: datetime.date | None = None
) -> list[Day]:
    """So many days up to `last` or today, oldest first, empty ones included."""
    days: list[Day] = []
    while len(days) < count:
        page = gateway.ask(SERIES, days=_MOST_DAYS, day=last and last.isoformat(), agent=agent)
        if not page["series"]:
            break
        days = sorted(page["series"], key=lambda row: row["day"]) + days
        last = datetime.date.fromisoformat(days[0]["day"]) - datetime.timedelta(days=1)
    return days[-count:] if count else []


def count_judged(gateway: Gateway, agent: str, days: list[Day]) -> dict[str, int]:
    """By date, for consecutive days, oldest first. The series by judge cannot tell."""
    return {
        row["day"]: row["judged"]
        for last in days[::-_MOST_DAYS]
        for row in gateway.ask(INSIGHTS, days=_MOST_DAYS, day=last["day"], agent=agent)["series"]
    }
