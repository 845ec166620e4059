"""A call as a transcript: the same lines wherever one is shown."""

from collections.abc import Container, Iterable
from dataclasses import replace

from pinecall_tui.core.text import compact
from pinecall_tui.models.calls import call as calls
from pinecall_tui.models.calls.call import Call, Judgment, Moment
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import decide_checks
from pinecall_tui.models.wire.log import EntryData
from pinecall_tui.views.calls.result import result_line
from pinecall_tui.views.calls.turn_time import seconds_words, time_spans
from pinecall_tui.views.lines import Line, Role, Span, cut, line, paragraphs

_MOST_RESULT = 600
_SPEAKER_ROLES: dict[str, Role] = {
    calls.CALLER: "caller",
    calls.AGENT: "agent",
    calls.TOOL: "tool",
    calls.ERROR: "bad",
}
_VERDICT_WORDS = {"na": "does not apply"}
_VERDICT_MARKS: dict[str, Span] = {Outcome.BROKEN: ("✗", "bad"), Outcome.HELD: ("✓", "good")}


def transcript_lines(moments: Iterable[Moment], cited: Container[int] = ()) -> list[Line]:
    return [
        row
        for moment in moments
        for row in (moment_line(moment, moment.seq in cited), *_time_lines(moment))
    ]


def _time_lines(moment: Moment) -> list[Line]:
    gutter: tuple[Span, ...] = ((f" {'time':>8}  ", "muted"),)
    return [Line(time_spans(moment.time), gutter, seq=moment.seq)] if moment.time else []


def moment_line(moment: Moment, is_cited: bool = False) -> Line:
    is_speech = moment.kind in (calls.CALLER, calls.AGENT)
    role = _SPEAKER_ROLES.get(moment.kind, "muted")
    spans: list[Span] = [(moment.text, "plain" if is_speech else role)]
    if moment.data.get("interrupted"):
        spans.append((" (interrupted)", "warn"))
    if moment.result is not None:
        result = cut(moment.result, _MOST_RESULT)
        spans.append((f" ✗ {result}", "bad") if moment.has_failed else (f" → {result}", "muted"))
    gutter: tuple[Span, ...] = (("▶" if is_cited else " ", "bad"), (f"{moment.kind:>8}  ", role))
    return Line(tuple(spans), gutter, is_cited, moment.seq)


def excerpt(call: Call, judges: Iterable[str] | None = None) -> list[Line]:
    """The cited moments, each after the caller's line that led to it."""
    cited, shown, asked = call.cited(judges), list[Moment](), None
    for moment in call.moments:
        if moment.seq in cited:
            shown += [asked, moment] if asked and moment.kind != calls.CALLER else [moment]
            asked = None
        elif moment.kind == calls.CALLER:
            asked = moment
    return [moment_line(moment, moment.seq in cited) for moment in shown]


def verdict_line(judgment: Judgment) -> Line:
    mark, role = _VERDICT_MARKS.get(judgment.verdict, ("·", "muted"))
    answer = (
        ""
        if judgment.verdict in _VERDICT_MARKS
        else f"{judgment.answer or _VERDICT_WORDS.get(judgment.verdict, judgment.verdict)}: "
    )
    return line(
        (judgment.judge, role),
        "  ",
        (answer, "muted"),
        judgment.reason,
        gutter=[(f"{mark} ", role)],
    )


def detailed_lines(call: Call, in_flight: Iterable[Moment] = ()) -> list[Line]:
    """All that happened, then the words still being said, then the verdicts."""
    said = [*happening_lines(call, call.cited()), *map(in_flight_line, in_flight)]
    return paragraphs(said, verdict_lines(call), overruling_lines(call))


def happening_lines(call: Call, cited: Container[int] = ()) -> list[Line]:
    """The transcript with each turn's latency, the changes of state and how the call ended."""
    lines = []
    for moment in call.moments:
        said, *time = transcript_lines([moment], cited)
        lines += (
            [said, *time] if time else [replace(said, spans=said.spans + _latency_spans(moment))]
        )
    for entry in call.entries:
        label, words = _aside_of(entry.get("type"), entry.get("data") or {})
        if words:
            gutter: tuple[Span, ...] = ((f" {label:>8}  ", "muted"),)
            lines.append(Line(((words, "muted"),), gutter, seq=entry.get("seq")))
    return sorted(lines, key=lambda row: row.seq or 0)


def in_flight_line(moment: Moment) -> Line:
    return Line(((moment.text, "muted"), ("▍", "accent")), moment_line(moment).gutter)


def verdict_lines(call: Call) -> list[Line]:
    """The broken ones first. Nothing until the score has come."""
    order: dict[str, int] = {Outcome.BROKEN: 0, Outcome.HELD: 1}
    lines = [
        verdict_line(judgment)
        for judgment in sorted(call.judgments, key=lambda j: order.get(j.verdict, 2))
    ]
    if why := call.why_unjudged:
        lines.append(line(("not judged", "warn"), f"  {why}", gutter=[("? ", "warn")]))
    return lines


def overruling_lines(call: Call) -> list[Line]:
    """Where the log says more than the judges do, as when they held a call whose model failed."""
    is_overruled = call.judgments and call.verdict != decide_checks(call.panel_checks)
    return [result_line(call.verdict)] if is_overruled else []


def _latency_spans(moment: Moment) -> tuple[Span, ...]:
    metrics = (moment.data.get("metrics") or {}) if moment.kind == calls.AGENT else {}
    for name in calls.REPLY_LATENCIES:
        if isinstance(seconds := metrics.get(name), int | float):
            return ((f"  {seconds_words(seconds)}", "muted"),)
    return ()


def _aside_of(entry_type: object, data: EntryData) -> tuple[str, str]:
    if entry_type == "state.changed" and isinstance(state := data.get("state"), dict):
        names = data.get("changed") or ()
        if all(state.get(name) in (None, "", [], {}) for name in state):
            return "", ""  # the agent's defaults, as the call opens
        changes = (f"{name} = {compact(state.get(name))}" for name in names)
        return "state", cut(", ".join(changes), _MOST_RESULT)
    if entry_type == "call.ended":
        reason = str(data.get("reason") or "the line closed").replace("_", " ")
        seconds = data.get("duration_s")
        return "ended", reason + (f", after {seconds:.1f} s" if seconds else "")
    return "", ""
