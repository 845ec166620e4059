"""A call as a transcript: the same lines wherever one is shown."""

from collections.abc import Container, Iterable

from pinecall_tui.core import calls
from pinecall_tui.core.calls import Call, Judgment, Moment
from pinecall_tui.views.lines import Line, Role, Span, line

_MOST_RESULT = 600
_SPEAKER_ROLES: dict[str, Role] = {
    calls.CALLER: "caller",
    calls.AGENT: "agent",
    calls.TOOL: "tool",
    calls.ERROR: "bad",
}
_VERDICT_MARKS: dict[str, Span] = {calls.BROKEN: ("✗", "bad"), calls.HELD: ("✓", "good")}


def transcript_lines(moments: Iterable[Moment], cited: Container[int] = ()) -> list[Line]:
    return [one for moment in moments for one in moment_lines(moment, moment.seq in cited)]


def moment_lines(moment: Moment, is_cited: bool = False) -> list[Line]:
    is_speech = moment.kind in (calls.CALLER, calls.AGENT)
    role = _SPEAKER_ROLES.get(moment.kind, "muted")
    spans: list[Span] = [(moment.text, "plain" if is_speech else role)]
    if moment.data.get("interrupted"):
        spans.append((" (interrupted)", "warn"))
    if moment.result is not None:
        result = moment.result[:_MOST_RESULT] + "…" * (len(moment.result) > _MOST_RESULT)
        spans.append((f" ✗ {result}", "bad") if moment.has_failed else (f" → {result}", "muted"))
    gutter: tuple[Span, ...] = (("▶" if is_cited else " ", "bad"), (f"{moment.kind:>8}  ", role))
    return [Line(tuple(spans), gutter, is_cited, moment.seq)]


def excerpt(call: Call, judges: Iterable[str] | None = None) -> list[Line]:
    """The cited moments, each after the caller's line that led to it."""
    cited, shown, asked = call.cited(judges), list[Moment](), None
    for moment in call.moments:
        if moment.seq in cited:
            shown += [asked, moment] if asked and moment.kind != calls.CALLER else [moment]
            asked = None
        elif moment.kind == calls.CALLER:
            asked = moment
    return transcript_lines(shown, cited)


def verdict_line(judgment: Judgment) -> Line:
    mark, role = _VERDICT_MARKS.get(judgment.verdict, ("·", "muted"))
    answer = (
        "" if judgment.verdict in _VERDICT_MARKS else f"{judgment.answer or judgment.verdict}: "
    )
    return line(
        (judgment.judge, role),
        "  ",
        (answer, "muted"),
        judgment.reason,
        gutter=[(f"{mark} ", role)],
    )
