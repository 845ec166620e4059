"""Runs of goldens, and their calls' prompts."""

from typing import Annotated, Any, NotRequired

from typing_extensions import TypedDict

from pinecall_tui.core.text import Json
from pinecall_tui.models.wire.checks import CheckedAs, Unchecked
from pinecall_tui.models.wire.log import EntryData


class OpenedCall(TypedDict):
    golden: str
    model: str
    call: str


class JudgeScore(TypedDict):
    metric: str
    passed: bool
    reason: NotRequired[str | None]
    criteria: NotRequired[str | None]
    score: NotRequired[Unchecked[float | None]]


class ScoreRow(TypedDict):
    golden: str
    model: str
    scores: list[JudgeScore]
    # The data of the call's `call.summary`.
    summary: NotRequired[Annotated[EntryData | None, CheckedAs(Json | None)]]
    # The requests to the model, each in its provider's own shape.
    asked: NotRequired[list[Any] | None]


class Failure(TypedDict):
    golden: str


class Matrix(TypedDict):
    models: list[str]
    goldens: list[str]
    metrics: list[str]
    failures: Annotated[list[Failure], CheckedAs(list[Any])]
    runs: list[ScoreRow]
    judge_calls: NotRequired[Unchecked[int]]


class RunRow(TypedDict):
    id: str
    agent: str
    status: str
    started_at: float
    finished_at: NotRequired[float | None]
    error: NotRequired[str | None]
    calls: NotRequired[list[OpenedCall]]
    matrix: NotRequired[Matrix | None]


class RunList(TypedDict):
    runs: list[RunRow]


class PromptBlock(TypedDict):
    seq: int
    name: str
    text: NotRequired[str | None]
    hash: NotRequired[Unchecked[str]]


class Prompt(TypedDict):
    blocks: list[PromptBlock]
