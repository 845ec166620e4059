"""Play an agent's goldens: the one action behind `test`, the app's keys and MCP."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.runs.play import Plan, Progress, StoppedFollowing, play
from pinecall_tui.actions.runs.preflight import check_goldens, state_faults
from pinecall_tui.actions.runs.reproductions import write_reproductions
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.select import choose_suite
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import team_differs
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.run import Run
from pinecall_tui.models.settings.versions import YOURS


@dataclass
class SuiteResult:
    agent: str
    goldens: list[Playable]
    # None when there was nothing to play.
    run: Run | None = None
    reproductions: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why the suite has not held, whatever `run` says: it was left early.
    error: str | None = None


def run_suite(
    pool: AgentPool,
    request: RunRequest,
    *,
    on_progress: Progress = lambda run: None,
    on_warning: Callable[[str], object] = lambda warning: None,
    stop: threading.Event | None = None,
) -> SuiteResult:
    """Blocks. A Problem is raised only when nothing was played, or `stop` was set."""
    session, stop = pool.session.pinned_to(request.env), stop or pool.closed
    suite = choose_suite(session, request.agent, request.selection)
    result = SuiteResult(request.agent, suite.goldens)

    def warn(*warnings: str | None) -> None:
        for warning in filter(None, warnings):
            result.warnings.append(warning)
            on_warning(warning)

    def note_progress(run: Run) -> None:
        result.run = replace(run, has_more=False)
        on_progress(run)

    warn(*suite.warnings)
    if not suite.goldens:
        return result
    process = pool.process_for(request.agent, request.env)
    warn(pool.not_yours_warning(request.agent, process))
    warn(*check_goldens(session, request.agent, suite.goldens))
    if stop.is_set():
        raise StoppedFollowing("Stopped before it began.")
    plan = Plan(
        request.agent,
        suite.goldens,
        process,
        request.models,
        request.version,
        request.repeat,
        request.line,
        request.waits,
        min_held=request.min_held,
    )
    try:
        with pool.using(process):
            result.run = play(session, plan, note_progress, stop, on_warning, warn)
    except Problem as problem:
        if result.run is None or isinstance(problem, StoppedFollowing):
            raise
        result.error = str(problem)
    warn(*state_faults(result.run, suite.goldens))
    # The result is paid for, so nothing after this may hide it.
    try:
        result.reproductions = write_reproductions(session, result.run, suite.goldens)
    except Problem as problem:
        warn(f"The broken goldens were not written out. {problem}")
    if result.run.has_held and process.corner == YOURS:
        warn(_team_warning(session, request.agent))
    return result


def _team_warning(session: Session, agent: str) -> str | None:
    try:
        return team_differs(session, agent)
    except Problem as problem:
        return f"Your settings were not compared with the team's. {problem}"
