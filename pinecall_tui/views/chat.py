"""What a chat shows around its transcript."""

from collections.abc import Sequence

from pinecall_tui.models.calls.call import CALLER, Call, Moment
from pinecall_tui.models.chat import Opening, Restart
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.verdict import Verdict, decide_checks
from pinecall_tui.views.calls.result import result_line
from pinecall_tui.views.calls.transcript import moment_line, verdict_lines
from pinecall_tui.views.lines import Line, line, paragraphs, warning_line

CALLER_GUTTER = moment_line(Moment(0, CALLER, "")).gutter


def heading_lines(
    opening: Opening, process: AgentProcess | None, warning: str | None
) -> list[Line]:
    where = f" · {process.words}" if process else ""
    lines = [line((opening.agent, "strong"), (f" · sandbox{where}", "muted"))]
    if warning:
        lines.append(warning_line(warning))
    if opening.source:
        lines.append(line(f"From {opening.source}, at turn {len(opening.lines) + 1}."))
    if opening.lines:
        again = "The earlier lines are said again: tools run, and answers may differ."
        lines.append(line((again, "muted")))
    return lines


def not_carried_lines(sentences: Sequence[str]) -> list[Line]:
    listed = [line((sentence, "muted"), gutter=[("  · ", "muted")]) for sentence in sentences]
    return [warning_line("Not carried over:"), *listed] if sentences else []


def unsaid_lines(texts: Sequence[str], *, is_over: bool) -> list[Line]:
    """Typed, and not in the call's log."""
    return [
        Line(((text, "muted"), (" (not said)" * is_over, "warn")), CALLER_GUTTER) for text in texts
    ]


def restart_lines(agent: str, restart: Restart) -> list[Line]:
    if restart.problem:
        return [warning_line(f"{restart.problem} Correct it, and save again.")]
    if restart.is_done:
        return [line((f"↻ {agent} restarted on the code that you saved.", "accent"))]
    return [line((f"◌ Its code was saved, so {agent} is restarting…", "accent"))]


def ending_lines(call: Call, verdict: Verdict) -> list[Line]:
    """The judges' verdicts, then the call's own, with a cause only where they do not give it."""
    is_explained = verdict == decide_checks(call.checks)
    overall = Verdict(verdict.outcome) if is_explained and call.broken else verdict
    return paragraphs(verdict_lines(call), [result_line(overall)])
