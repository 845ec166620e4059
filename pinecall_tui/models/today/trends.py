"""An agent's week against the week before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.models.judges.drift import WINDOW_DAYS
from pinecall_tui.models.monitors import METRICS
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.wire.insights import Day

CALLER_WAIT, MODEL_WAIT = "e2e_median_s", "llm_median_s"


@dataclass(frozen=True)
class Trend:
    # One of `METRICS`, measured as a monitor would.
    metric: str
    now: float | None
    before: float | None
    # Both weeks, oldest first.
    daily: tuple[float | None, ...]

    @classmethod
    def of(cls, metric: str, days: Sequence[Day]) -> "Trend":
        measure, days = METRICS[metric].measure, days[-2 * WINDOW_DAYS :]
        daily = tuple(measure([day]) for day in days)
        return cls(metric, measure(days[-WINDOW_DAYS:]), measure(days[:-WINDOW_DAYS]), daily)


@dataclass(frozen=True)
class AgentTrends:
    agent: str
    # Oldest first. The last is the UTC day on which they were read.
    days: Sequence[Day]

    @property
    def week(self) -> Sequence[Day]:
        return self.days[-WINDOW_DAYS:]

    @property
    def calls(self) -> int:
        return sum(day["calls"] for day in self.week)

    @property
    def is_active(self) -> bool:
        return any(day["calls"] for day in self.days[-2 * WINDOW_DAYS :])

    @property
    def verdicts(self) -> tuple[int, int]:
        """This week's that held, and all of them."""
        tallies = judge_tallies(self.week).values()
        return sum(held for held, _ in tallies), sum(judged for _, judged in tallies)

    @property
    def trends(self) -> dict[str, Trend]:
        """A written call has no caller's wait, so the model's part of it stands in."""
        latency = Trend.of(CALLER_WAIT, self.days)
        return {
            "calls": Trend.of("calls", self.days),
            "held": Trend.of("held_rate", self.days),
            "latency": Trend.of(MODEL_WAIT, self.days) if latency.now is None else latency,
            "spend": Trend.of("spend_usd", self.days),
        }
