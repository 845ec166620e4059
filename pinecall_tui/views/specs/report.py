"""A spec's result as text: the same words in a verb's output and on a screen."""

from pinecall_tui.core.text import one_line
from pinecall_tui.models.calls import call as calls
from pinecall_tui.models.calls.call import Moment, signature
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import SpecResult, ToolUse
from pinecall_tui.views.calls.transcript import moment_line
from pinecall_tui.views.lines import Line, Span, cut, line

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

    def told(who: str, words: str, tool: ToolUse | None = None) -> Line:
        text = words if in_full else cut(one_line(words), _MOST_WORDS)
        has_failed = bool(tool and tool.has_failed)
        answer = tool.result if tool and (in_full or has_failed) else None
        return moment_line(Moment(0, who, text, result=answer, has_failed=has_failed))

    lines = [told(calls.AGENT, result.greeting)] if result.greeting else []
    for turn in result.turns:
        lines.append(told(calls.CALLER, turn.said))
        lines += [
            told(calls.TOOL, signature(tool.name, tool.arguments), tool) for tool in turn.tools
        ]
        lines.append(told(calls.AGENT, turn.reply) if turn.reply else _gap(turn.reply))
    return lines


def _gap(reply: str | None) -> Line:
    gutter = moment_line(Moment(0, calls.AGENT, "")).gutter
    return line(("…" if reply is None else "(nothing)", "muted"), gutter=gutter)
