"""Finding or starting the agent process that a key press will play on."""

from collections.abc import Callable

from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.versions import YOURS
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.lines import Line, line, warning_line
from pinecall_tui.widgets.dialogs import Answer, Dialog


def with_process(
    context: AppContext, agent: str, then: Callable[[AgentProcess], object], env: str | None = None
) -> None:
    """A process that we did not start is named before anything is played on it."""
    pool, env = context.pool, env or context.session.env

    def found(process: AgentProcess) -> None:
        if process.is_local:
            then(process)
            return
        answer = Answer("enter", "Play", lambda: then(process))
        context.app.push_screen(Dialog("Who will answer", _process_lines(agent, process), [answer]))

    doing = f"Starting {agent}" if pool.starts_here(agent) else f"Finding {agent}'s process"
    context.work(doing, lambda: pool.process_for(agent, env), found)


def _process_lines(agent: str, process: AgentProcess) -> list[Line]:
    lines = [line((f"{agent} runs in ", "plain"), (process.words, "strong"), (".", "plain"))]
    if process.corner != YOURS:
        warning = (
            "It plays its own code and settings: no change of yours is tested. "
            "To play yours, open pinecall-tui in the agent's project."
        )
        lines.append(warning_line(warning))
    return lines
