"""Two versions of an agent, or two of its days, side by side."""

from typing_extensions import TypedDict


class JudgeTally(TypedDict):
    held: int
    judged: int


class DriftJudge(TypedDict):
    name: str
    before: JudgeTally | None
    after: JudgeTally | None
    criteria_changed: bool


class StageTally(TypedDict):
    turns: int
    median_s: float | None
    p95_s: float | None


class DriftStage(TypedDict):
    stage: str
    model: str | None
    before: StageTally | None
    after: StageTally | None


class DriftReply(TypedDict):
    judges: list[DriftJudge]
    stages: list[DriftStage]
