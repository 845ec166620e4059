"""A spec's result as text: the same words in a verb's output and on a screen."""

from pinecall_tui.core import calls, specs
from pinecall_tui.core.calls import Moment
from pinecall_tui.core.specs import SpecResult, ToolUse
from pinecall_tui.core.text import one_line
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.views.transcript import moment_lines

_MOST_WORDS = 200


def spec_span(result: SpecResult) -> Span:
    """A mark and the outcome. Only the agent's own fault is red."""
    if result.has_passed:
        return f"✓ {result.outcome}", "good"
    if result.outcome == specs.PLAYING:
        return f"… {result.outcome}", "accent"
    if result.fault == specs.AGENT:
        return f"✗ {result.outcome}", "bad"
    return f"! {result.outcome}", "warn"


def conversation_lines(result: SpecResult, *, in_full: bool) -> list[Line]:
    """What was said and done, without the verdict. In brief: cut short, and no tool's result."""
    lines = _speech(calls.AGENT, result.greeting, in_full) if result.greeting else []
    for turn in result.turns:
        lines += _speech(calls.CALLER, turn.said, in_full)
        lines += [one for tool in turn.tools for one in _tool_lines(tool, in_full)]
        lines += _speech(calls.AGENT, turn.reply, in_full) if turn.reply else [_gap(turn.reply)]
    return lines


def _speech(who: str, words: str, in_full: bool) -> list[Line]:
    return moment_lines(Moment(0, who, words if in_full else _cut(words)))


def _tool_lines(tool: ToolUse, in_full: bool) -> list[Line]:
    called = calls.signature(tool.name, tool.arguments)
    result = tool.result if in_full or tool.has_failed else None
    text = called if in_full else _cut(called)
    return moment_lines(Moment(0, calls.TOOL, text, result=result, has_failed=tool.has_failed))


def _gap(reply: str | None) -> Line:
    gutter = moment_lines(Moment(0, calls.AGENT, ""))[0].gutter
    return line(("…" if reply is None else "(nothing)", "muted"), gutter=gutter)


def _cut(words: str) -> str:
    words = one_line(words)
    return words[:_MOST_WORDS] + "…" * (len(words) > _MOST_WORDS)
