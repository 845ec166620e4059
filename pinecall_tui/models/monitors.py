"""A monitor: one metric over a window of days, and the threshold at which it alerts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.models.wire.monitors import MonitorRow

WINDOWS = (1, 7, 30)
DEFAULT_WINDOW = 7
_Summed = Literal["calls", "escalated", "spend_usd", "tools_ran", "tools_failed"]


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _total(days: Sequence[Day], field: _Summed) -> float:
    return float(sum(day.get(field) or 0 for day in days))


def _weighted(medians: Iterable[tuple[float | None, int]]) -> float | None:
    known = [(median, weight) for median, weight in medians if median is not None]
    return _share(
        sum(median * weight for median, weight in known), sum(weight for _, weight in known)
    )


def _held_rate(days: Sequence[Day]) -> float | None:
    tallies = judge_tallies(days).values()
    return _share(sum(held for held, _ in tallies), sum(judged for _, judged in tallies))


def _llm_median(days: Sequence[Day]) -> float | None:
    stages = (stage for day in days for stage in day.get("stages") or ())
    return _weighted(
        (stage.get("median_s"), stage["turns"]) for stage in stages if stage["stage"] == "llm"
    )


@dataclass(frozen=True)
class Metric:
    meaning: str
    unit: Literal["rate", "seconds", "dollars", "count"]
    measure: Callable[[Sequence[Day]], float | None]


METRICS = {
    "held_rate": Metric("verdicts that held, of all judged", "rate", _held_rate),
    "escalated_rate": Metric(
        "calls that were escalated",
        "rate",
        lambda days: _share(_total(days, "escalated"), _total(days, "calls")),
    ),
    "tool_failure_rate": Metric(
        "tools that failed, of all that ran",
        "rate",
        lambda days: _share(_total(days, "tools_failed"), _total(days, "tools_ran")),
    ),
    "e2e_median_s": Metric(
        "the caller's wait for an answer",
        "seconds",
        lambda days: _weighted((day.get("e2e_median_s"), day["calls"]) for day in days),
    ),
    "llm_median_s": Metric("the model's part of that wait", "seconds", _llm_median),
    "spend_usd": Metric("what the calls cost", "dollars", lambda days: _total(days, "spend_usd")),
    "calls": Metric("how many calls there were", "count", lambda days: _total(days, "calls")),
}


@dataclass(frozen=True)
class Rule:
    """Its fields are those of the gateway's request."""

    name: str
    metric: str
    above: bool
    threshold: float
    window_days: int
    # None watches every agent.
    agent: str | None

    def check(self) -> None:
        line = self.threshold
        if not self.name.strip():
            raise Problem("A monitor needs a name, such as slow-answers.")
        if not math.isfinite(line) or line < 0:
            raise Problem(f"The threshold is a number of 0 or more, not {line:g}.")
        if METRICS[self.metric].unit == "rate" and line > 1:
            fix = f"For {line:g}%, write {line / 100:g}." if line <= 100 else "For 90%, write 0.9."
            raise Problem(f"{self.metric} is a share from 0 to 1, not {line:g}. {fix}")

    def is_crossed_by(self, value: float) -> bool:
        return value > self.threshold if self.above else value < self.threshold

    def value_of(self, days: Sequence[Day]) -> float | None:
        """Over the window that ends with these days. None with no data, or a metric new to us."""
        metric = METRICS.get(self.metric)
        if metric is None or len(days) < self.window_days:
            return None
        return metric.measure(days[-self.window_days :])

    def history_of(self, days: Sequence[Day], count: int) -> list[float | None]:
        """The value at the end of each of the last days."""
        return [self.value_of(days[: at + 1]) for at in range(len(days))[-count:]]


@dataclass(frozen=True)
class Monitor:
    id: str
    rule: Rule
    fired_on: str | None
    fired_value: float | None
    wire: MonitorRow

    @classmethod
    def from_wire(cls, wire: MonitorRow) -> "Monitor":
        rule = Rule(
            wire["name"],
            wire["metric"],
            wire["above"],
            wire["threshold"],
            wire["window_days"],
            wire.get("agent"),
        )
        return cls(wire["id"], rule, wire.get("fired_on"), wire.get("fired_value"), wire)

    def watches(self, agent: str | None) -> bool:
        return agent is None or self.rule.agent in (None, agent)


def parse_threshold(typed: str) -> float:
    try:
        return float(typed)
    except ValueError:
        raise Problem(
            f"The threshold is a plain number, such as 0.9 or 2.5, not {typed!r}."
        ) from None
