"""Metrics day by day."""

from typing import NotRequired

from typing_extensions import TypedDict


class SeriesJudge(TypedDict):
    name: str
    held: int
    judged: int


class SeriesStage(TypedDict):
    stage: str
    turns: int
    median_s: NotRequired[float | None]


class Day(TypedDict):
    day: str
    calls: int
    finished: int
    escalated: NotRequired[int]
    spend_usd: NotRequired[float]
    e2e_median_s: NotRequired[float | None]
    stages: NotRequired[list[SeriesStage]]
    judges: NotRequired[list[SeriesJudge]]
    tools_ran: NotRequired[int]
    tools_failed: NotRequired[int]


class Series(TypedDict):
    series: list[Day]


class InsightsDay(TypedDict):
    day: str
    judged: int


class Insights(TypedDict):
    series: list[InsightsDay]
