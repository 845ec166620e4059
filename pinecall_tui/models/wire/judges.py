"""Judges, their trials and their calibration."""

from typing import NotRequired

from typing_extensions import TypedDict

from pinecall_tui.models.wire.checks import Unchecked
from pinecall_tui.models.wire.log import JudgmentRow


class JudgeRow(TypedDict):
    name: str
    owner: str
    on: bool
    question: str
    answer: str
    choices: NotRequired[Unchecked[list[str]]]
    when: NotRequired[Unchecked[str]]
    trigger: NotRequired[Unchecked[str]]
    reads: NotRequired[Unchecked[list[str]]]
    summary: NotRequired[Unchecked[str | None]]


class JudgesReply(TypedDict):
    judges: list[JudgeRow]


class TriedRow(TypedDict):
    call: str
    not_judged: NotRequired[str | None]
    judgment: NotRequired[Unchecked[JudgmentRow | None]]


class TriedReply(TypedDict):
    rows: list[TriedRow]
    evals: int
    cost_usd: float


class AgreementRow(TypedDict):
    judge: str
    labelled: int
    compared: int
    agreed: int
    rate: NotRequired[float | None]
    trusted: NotRequired[bool | None]


class CalibrationReply(TypedDict):
    judges: list[AgreementRow]
    labels_to_judge: int
    agrees_at_least: float
