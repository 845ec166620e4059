"""Each agent's calls, held rate, latency and spend, as bars against the week before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.core.text import Json, whole_percent
from pinecall_tui.models.judges.drift import WINDOW_DAYS
from pinecall_tui.models.today.moves import Move
from pinecall_tui.models.today.trends import MODEL_WAIT, AgentTrends, Trend
from pinecall_tui.views.lines import Span, fit, width_of
from pinecall_tui.views.monitors import value_words
from pinecall_tui.views.today.bars import Bars

TRENDS_TITLE = "The last 7 days, against the 7 before"
_TITLES = ("CALLS", "HELD", "LATENCY", "SPEND")
_DAYS = 2 * WINDOW_DAYS
_GAP = 2
_WIDEST_NAME = 24
_ROOM_FOR_SCALE = 33
# A rate's bars start this far under its lowest day, or a fall from 95% to 85% would not show.
_UNDER_LOWEST = 0.05


@dataclass(frozen=True)
class Grid:
    name_width: int
    column_width: int

    @classmethod
    def of(cls, agents: Sequence[AgentTrends], width: int) -> "Grid":
        longest = max((width_of(agent.agent) for agent in agents), default=0)
        spare = width - len(_TITLES) * (_DAYS + _GAP)
        name_width = max(min(longest, spare, _WIDEST_NAME), len("AGENT"))
        return cls(name_width, (width - name_width) // len(_TITLES) - _GAP)

    @property
    def header(self) -> list[Span]:
        titles = "".join(" " * _GAP + title.ljust(self.column_width) for title in _TITLES)
        return [("AGENT".ljust(self.name_width) + titles, "muted")]

    def rows(self, agent: AgentTrends, height: int, moves: Sequence[Move]) -> list[list[Span]]:
        """A row of numbers, and `height` rows of bars."""
        rows: list[list[Span]] = [[(fit(agent.agent, self.name_width), "strong")]]
        rows += [[(" " * self.name_width, "plain")] for _ in range(height)]
        day_width = max(self.column_width // _DAYS, 1)
        has_fallen = any(move.agent == agent.agent and move.has_fallen for move in moves)
        for trend in agent.trends.values():
            chart = _bars(trend, has_fallen=has_fallen)
            numbers = _numbers(trend, is_roomy=day_width > 1)
            if self.column_width >= _ROOM_FOR_SCALE and chart.least:
                numbers.append((f" · bars from {chart.least:.0%}", "muted"))
            bars = (row[-self.column_width :] for row in chart.rows(height, day_width))
            for row, cell in zip(rows, [numbers, *bars], strict=True):
                room = self.column_width - sum(width_of(text) for text, _ in cell)
                row += [(" " * _GAP, "plain"), *cell, (" " * room, "plain")]
        return rows


def _bars(trend: Trend, *, has_fallen: bool) -> Bars:
    since = len(trend.daily) - WINDOW_DAYS
    if trend.metric != "held_rate":
        return Bars(trend.daily, since)
    lowest = min((value for value in trend.daily if value is not None), default=0)
    least = max(math.floor(10 * (lowest - _UNDER_LOWEST)) / 10, 0)
    return Bars(trend.daily, since, "bad" if has_fallen else "accent", least, most=1)


def number_words(metric: str, value: float) -> str:
    if metric == "held_rate":
        return f"{whole_percent(value)}%"
    if metric.endswith("_s"):
        return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.1f} s"
    return (
        f"${value:,.0f}" if metric == "spend_usd" and value >= 1000 else value_words(metric, value)
    )


def change_words(trend: Trend) -> str:
    """A rate changes in points, and anything else by a share of what it was."""
    if trend.now is None or trend.before is None:
        return ""
    if trend.metric == "held_rate":
        change, unit = whole_percent(trend.now) - whole_percent(trend.before), ""
    elif trend.before:
        change, unit = round(100 * (trend.now / trend.before - 1)), "%"
    else:
        return "new" if trend.now else ""
    if change >= 1000:
        return f"×{trend.now / trend.before:.0f}"
    return f"{'▲' if change > 0 else '▼'}{abs(change)}{unit}" if change else "same"


def _numbers(trend: Trend, *, is_roomy: bool) -> list[Span]:
    if trend.now is None:
        return [("no data", "muted")]
    now = number_words(trend.metric, trend.now) + "*" * (trend.metric == MODEL_WAIT)
    spans: list[Span] = [(now, "strong"), (f" {change_words(trend)}", "plain")]
    if is_roomy and trend.before:
        spans.append((f"  was {number_words(trend.metric, trend.before)}", "muted"))
    return spans


def footnote(agents: Sequence[AgentTrends]) -> str:
    latencies = (agent.trends["latency"] for agent in agents)
    has_star = any(trend.metric == MODEL_WAIT and trend.now is not None for trend in latencies)
    return "* no spoken calls, so the model's time alone" * has_star


def trends_json(agent: AgentTrends) -> Json:
    days = [day["day"] for day in agent.days[-_DAYS:]]
    return {"agent": agent.agent, "days": days} | {
        name: vars(trend) for name, trend in agent.trends.items()
    }
