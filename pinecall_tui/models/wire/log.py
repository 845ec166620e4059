"""The entries of a call's log and of the org's feed."""

from typing import Annotated, Any, Literal, NotRequired

from typing_extensions import TypedDict

from pinecall_tui.core.text import Json
from pinecall_tui.models.wire.checks import CheckedAs, Unchecked

LatencyName = Literal["e2e_latency", "llm_node_ttft", "tts_node_ttfb"]


class TurnMetrics(TypedDict, total=False):
    e2e_latency: float | None
    llm_node_ttft: float | None
    tts_node_ttfb: float | None
    transcription_delay: float | None
    end_of_turn_delay: float | None
    started_speaking_at: float | None
    stopped_speaking_at: float | None


class Cost(TypedDict, total=False):
    usd: float


class Evidence(TypedDict, total=False):
    seqs: list[int]


class JudgmentRow(TypedDict, total=False):
    name: str
    verdict: str
    criteria: str
    reason: str
    evidence: Evidence
    choice: str | None
    score: int | None


class MemoryFact(TypedDict):
    text: str
    id: NotRequired[str | None]
    # The call that taught it.
    source: NotRequired[str | None]


class MemoryOperation(TypedDict, total=False):
    op: str
    contact: str | None
    facts: list[MemoryFact]


class DocumentSource(TypedDict, total=False):
    path: str
    heading: str | None
    excerpt: str | None


_From = TypedDict("_From", {"from": str}, total=False)


class EntryData(_From, total=False):
    """The fields of every type of entry. An entry has only those of its own type."""

    # turn.*, *.transcript, supervisor.*
    text: str
    speech_id: str | None
    interrupted: bool
    metrics: TurnMetrics
    start: float | None
    # tool.*, event.received
    call_id: str
    name: str | None
    arguments: Json
    output: Any
    summary: str | None
    error: str | None
    data: Json
    source: str | None
    # A word in agent.state and user.state, the agent's own fields in state.changed.
    state: str | Json | None
    changed: list[str]
    # memory.ops
    ops: list[MemoryOperation]
    # docs.sources, dtmf.received
    sources: list[DocumentSource]
    digit: str
    # call.line, call.transferred, attention.answered
    held: bool
    muted: bool
    ok: bool
    # vendor.switched
    stage: str
    serving: str
    # error
    code: str | int
    message: str
    recoverable: bool
    # call.started, call.transferred
    channel: str
    medium: str | None
    persona: str | None
    expects: list[str] | None
    to: str | None
    # call.ended, call.summary; tool.result has a duration too
    reason: str | None
    ended_by: str
    duration_s: float | None
    cost: Cost | None
    recording: str | None
    # call.score
    passed: bool | None
    not_judged: str | None
    judges: list[JudgmentRow]
    panel: list[str] | None
    evals: int
    judge_cost_usd: float | None
    # The feed: run.changed, judge.broke
    run: str | None
    finished: bool
    call: str | None
    agent: str | None


class Entry(TypedDict):
    seq: int
    type: str
    data: NotRequired[Annotated[EntryData | None, CheckedAs(Json | None)]]
    ts: NotRequired[Unchecked[float]]
    call: NotRequired[Unchecked[str | None]]
    agent: NotRequired[Unchecked[str]]
    ephemeral: NotRequired[Unchecked[bool]]


class LogPage(TypedDict):
    entries: list[Entry]
    live: NotRequired[bool]
