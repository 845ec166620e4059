"""How many calls were judged each day, which the series by judge cannot tell."""

from pinecall_tui.core.series import Day
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire

_MOST_DAYS = 30


class InsightsDay(Wire):
    day: str
    judged: int


class Insights(Wire):
    series: list[InsightsDay]


INSIGHTS = Route("GET", "/v1/insights", Insights, query=("days", "day", "agent"), timeout_s=60)


def count_judged(gateway: Gateway, agent: str, days: list[Day]) -> dict[str, int]:
    """By date, for consecutive days, oldest first."""
    return {
        one["day"]: one["judged"]
        for last in days[::-_MOST_DAYS]
        for one in gateway.ask(INSIGHTS, days=_MOST_DAYS, day=last["day"], agent=agent)["series"]
    }
