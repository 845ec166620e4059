"""A call's log, read as the moments and verdicts that a person follows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from pinecall_tui.core.text import as_words, compact, one_line
from pinecall_tui.models.calls.call_log import (
    FAILURE_TYPES,
    CallLog,
    crash_in,
    error_words,
    read_log,
)
from pinecall_tui.models.calls.turn_time import TurnTime, turn_times
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import Check, Verdict, check_of_judge, decide, doubt_in_ending
from pinecall_tui.models.wire.calls import SessionRow
from pinecall_tui.models.wire.log import DocumentSource, Entry, EntryData, JudgmentRow, LatencyName

CALLER = "caller"
AGENT = "agent"
TOOL = "tool"
EVENT = "event"
RECALLED = "recalled"
DOCUMENT = "document"
KEYPAD = "keypad"
ERROR = "error"
NOTE = "note"

# A call that was cut short broke nothing only because it never got that far.
STOPPED_REASON = "supervisor_ended"
EXPECTATIONS_JUDGE = "expected-outcome"
_MOST_EXCERPT = 300

# The best first: a written call has no end-to-end time, only the wait for the model's first word.
REPLY_LATENCIES: dict[LatencyName, str] = {"e2e_latency": "reply", "llm_node_ttft": "first token"}


@dataclass(frozen=True)
class Moment:
    """One line of a transcript. A tool's call and its result are one moment."""

    seq: int
    kind: str
    text: str
    speech_id: str | None = None
    result: str | None = None
    has_failed: bool = False
    data: EntryData = field(default_factory=EntryData, repr=False)
    # Of a spoken answer, when its log has measured some part of it.
    time: TurnTime | None = None

    @property
    def words(self) -> tuple[str, str, str | None]:
        """What must be equal for two calls to have the same line."""
        return self.kind, self.text, self.result


@dataclass(frozen=True)
class Judgment:
    judge: str
    verdict: str
    reason: str
    seqs: tuple[int, ...]
    answer: str | None = None
    # As it was when the call was judged.
    question: str = field(default="", repr=False, compare=False)

    @classmethod
    def from_wire(cls, wire: JudgmentRow) -> "Judgment":
        answer = wire.get("choice") or wire.get("score")
        return cls(
            judge=str(wire.get("name")),
            verdict=str(wire.get("verdict")),
            reason=wire.get("reason") or "",
            seqs=tuple((wire.get("evidence") or {}).get("seqs") or ()),
            answer=None if answer is None else str(answer),
            question=wire.get("criteria") or "",
        )


@dataclass(frozen=True)
class Call:
    """A log as far as it was read, or the reason why this key cannot read it."""

    id: str
    env: str
    entries: list[Entry] = field(default_factory=list, repr=False)
    unreadable: str | None = None

    def last(self, entry_type: str) -> EntryData | None:
        """The data of the newest entry of a type: a call that is judged again has two scores."""
        for entry in reversed(self.entries):
            if entry.get("type") == entry_type:
                return entry.get("data") or EntryData()
        return None

    @property
    def agent(self) -> str | None:
        return self.entries[0].get("agent") if self.entries else None

    @cached_property
    def moments(self) -> list[Moment]:
        times = {seq: time for seq, time in self.turn_times.items() if time.has_measured_part}
        return [
            replace(moment, time=times[moment.seq]) if moment.seq in times else moment
            for moment in moments_of(self.entries)
        ]

    @cached_property
    def turn_times(self) -> dict[int, TurnTime]:
        return turn_times(self.entries)

    @cached_property
    def judgments(self) -> list[Judgment]:
        score = self.last("call.score") or {}
        return [Judgment.from_wire(judgment) for judgment in score.get("judges") or ()]

    @cached_property
    def log(self) -> CallLog | None:
        """The evidence that `decide` asks for. None when the log was not read."""
        return read_log(self.entries) if self.entries and not self.unreadable else None

    @cached_property
    def checks(self) -> list[Check]:
        """One for each judge of its panel that passes or fails calls, answered or not."""
        score = self.last("call.score") or {}
        answered = {judgment.judge for judgment in self.judgments}
        made = (check_of_judge(j.judge, j.verdict, j.reason) for j in self.judgments)
        checks = [check for check in made if check]
        lost = [judge for judge in score.get("panel") or () if judge not in answered]
        checks += [Check(judge, None, "it gave no verdict") for judge in lost]
        if self.passed is False and not self.broken:
            checks.append(Check("judges", False, "the gateway says that the call broke"))
        return checks

    @property
    def broken(self) -> list[Judgment]:
        return [judgment for judgment in self.judgments if judgment.verdict == Outcome.BROKEN]

    @property
    def has_recording(self) -> bool:
        return bool((self.last("call.summary") or {}).get("recording"))

    @property
    def is_spoken(self) -> bool:
        return (self.last("call.started") or {}).get("medium") == "voice"

    @property
    def passed(self) -> bool | None:
        """None unless somebody judged it."""
        passed = (self.last("call.score") or {}).get("passed")
        return passed if isinstance(passed, bool) else None

    @property
    def panel_checks(self) -> list[Check]:
        """As `checks`, but a panel that never sat is a check that was not made."""
        if (score := self.last("call.score")) is None:
            return [Check("judges", None, "no verdict came")]
        if not self.checks and (why := score.get("not_judged")):
            return [Check("judges", None, why)]
        expects = (self.last("call.started") or {}).get("expects")
        if expects and all(check.name != EXPECTATIONS_JUDGE for check in self.checks):
            unjudged = "the call's score has no verdict on what the persona expects"
            return [*self.checks, Check(EXPECTATIONS_JUDGE, None, unjudged)]
        return self.checks

    @property
    def verdict(self) -> Verdict:
        """By the judges that read it at hang-up."""
        return decide(self.panel_checks, self.log)

    @property
    def why_unjudged(self) -> str | None:
        """None until its score has come, and when that has a verdict."""
        if (score := self.last("call.score")) is None or self.passed is not None:
            return None
        return str(score.get("not_judged") or "no judge gave a verdict")

    def cited(self, judges: Iterable[str] | None = None) -> frozenset[int]:
        """The moments that these judges point at; by default, the judges that broke."""
        if judges is None:
            judges = [judgment.judge for judgment in self.broken]
        named = set(judges)
        seqs = {
            seq for judgment in self.judgments if judgment.judge in named for seq in judgment.seqs
        }
        return self.cited_at(seqs)

    def cited_at(self, seqs: set[int]) -> frozenset[int]:
        # A judge sees a tool under the agent's turn that followed it, and cites that turn.
        speeches = {m.speech_id for m in self.moments if m.seq in seqs and m.kind == AGENT}
        tools = (m for m in self.moments if m.kind == TOOL and m.speech_id)
        return frozenset(seqs | {m.seq for m in tools if m.speech_id in speeches})


def moments_of(entries: Iterable[Entry]) -> list[Moment]:
    """Entries of a type that we do not know are passed over."""
    moments: list[Moment] = []
    open_tools: dict[str | None, int] = {}
    for entry in entries:
        kind, data = entry.get("type"), entry.get("data") or {}
        if kind == "tool.result" and (at := open_tools.pop(data.get("call_id"), None)) is not None:
            moments[at] = _with_result(moments[at], data)
            continue
        if kind == "tool.call":
            open_tools[data.get("call_id")] = len(moments)
        for who, text in _said_in(str(kind), data):
            moments.append(
                Moment(entry.get("seq") or 0, who, text, data.get("speech_id"), data=data)
            )
    return moments


def _with_result(tool: Moment, data: EntryData) -> Moment:
    error = data.get("error")
    summary, output = data.get("summary"), data.get("output")
    # The model reads the summary in place of the output.
    result = as_words(error or summary) if error or summary else compact(output)
    if summary and not error and output is not None:
        result += f" {compact(output)}"
    return replace(tool, result=result, has_failed=bool(error))


def _said_in(entry_type: str, data: EntryData) -> Iterator[tuple[str, str]]:
    match entry_type:
        case "turn.user":
            yield CALLER, data.get("text") or ""
        case "turn.agent":
            yield AGENT, data.get("text") or ""
        case "tool.call":
            yield TOOL, signature(data.get("name"), data.get("arguments"))
        case "event.received":
            yield EVENT, signature(data.get("name"), data.get("data"))
        case "memory.ops":
            recalls = (op for op in data.get("ops") or () if op.get("op") == "recall")
            yield from ((RECALLED, f["text"]) for op in recalls for f in op.get("facts") or ())
        case "error":
            yield ERROR, error_words(data) or as_words(data.get("code"))
        case "custom" if crash := crash_in(data):
            yield ERROR, f"the agent's {crash}"
        case "docs.sources":
            yield from ((DOCUMENT, _source_words(source)) for source in data.get("sources") or ())
        case "dtmf.received":
            yield KEYPAD, str(data.get("digit"))
        case "call.transferred" if not data.get("ok"):
            yield ERROR, f"the transfer to {data.get('to')} failed: {_why_failed(data)}"
        case _ if entry_type in FAILURE_TYPES:
            yield ERROR, FAILURE_TYPES[entry_type]
        case _ if note := _note_of(entry_type, data):
            yield NOTE, note


def _note_of(entry_type: str, data: EntryData) -> str | None:
    if entry_type.startswith("supervisor."):
        return _supervisor_note(entry_type.partition(".")[2], data)
    match entry_type:
        case "call.transferred":
            return f"transferred to {data.get('to')}"
        case "call.line":
            hold = "on hold" if data.get("held") else "off hold"
            return f"the line is {hold}{', and muted' if data.get('muted') else ''}"
        case "attention.requested":
            return f"the caller is on hold while the agent asks for a person: {data.get('reason')}"
        case "attention.answered":
            return "a person came" if data.get("ok") else f"no person came: {_why_failed(data)}"
        case "vendor.switched":
            return f"{data.get('stage')} now runs on {data.get('serving')}"
    return None


def _supervisor_note(verb: str, data: EntryData) -> str | None:
    did = {
        "said": f"said: {data.get('text')}",
        "whispered": f"whispered: {data.get('text')}",
        "took_over": "took over the call",
        "released": "gave the call back to the agent",
        "transferred": f"asked for a transfer to {data.get('to')}",
        "ended": ": ".join(filter(None, ["ended the call", data.get("reason")])),
    }
    return f"a supervisor {did[verb]}" if verb in did else None


def _why_failed(data: EntryData) -> str:
    return as_words(data.get("error") or "the gateway gave no reason")


def _source_words(source: DocumentSource) -> str:
    """`prices.md, Cleanings: A cleaning costs…`."""
    place = ", ".join(filter(None, [source.get("path"), source.get("heading")]))
    excerpt = one_line(source.get("excerpt") or "")
    if len(excerpt) > _MOST_EXCERPT:
        excerpt = f"{excerpt[:_MOST_EXCERPT]}…"
    return f"{place}: {excerpt}" if excerpt else place


def signature(name: object, arguments: object) -> str:
    """`book(slot="10:30")`."""
    if not isinstance(arguments, dict):
        return f"{name}({compact(arguments) if arguments else ''})"
    return f"{name}({', '.join(f'{key}={compact(value)}' for key, value in arguments.items())})"


@dataclass(frozen=True)
class CallRow:
    """A call as the gateway lists it."""

    id: str
    env: str
    agent: str
    started_at: float
    is_live: bool
    has_broken: bool
    reason: str
    wire: SessionRow = field(repr=False)

    @classmethod
    def from_wire(cls, wire: SessionRow, env: str) -> "CallRow":
        score = wire.get("score") or {}
        return cls(
            id=wire["call"],
            env=env,
            agent=wire["agent"],
            started_at=wire.get("started_at") or 0.0,
            is_live=bool(wire.get("live")),
            has_broken=score.get("passed") is False,
            reason=score.get("reason") or "",
            wire=wire,
        )

    @property
    def verdict(self) -> Verdict:
        """As far as a list shows: a call whose judges passed is UNREAD, since it has no log."""
        passed = (self.wire.get("score") or {}).get("passed")
        verdict = decide([] if passed is None else [Check("judges", passed, self.reason)], None)
        if verdict.outcome != Outcome.UNREAD:
            return verdict
        return doubt_in_ending(self.wire.get("end_reason"), self.wire.get("channel")) or verdict
