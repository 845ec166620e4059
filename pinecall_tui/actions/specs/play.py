"""Playing a spec against the process that runs its agent, and keeping the result."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pinecall_tui import specs
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.models.specs import NOT_CONNECTED, STOPPED, JudgeChoice, Spec, SpecResult
from pinecall_tui.specs.providers import judge_name, judge_timeout_s
from pinecall_tui.store.specs import save_result

_IN_WRITING = "This spec asks for voice, and was played in writing: speech itself is not tested."
_NO_CHOICE = JudgeChoice()


def play_spec(
    session: Session,
    spec: Spec,
    process: AgentProcess,
    *,
    judge: JudgeChoice = _NO_CHOICE,
    on_change: Callable[[SpecResult], object] = lambda _: None,
    stop: threading.Event | None = None,
) -> SpecResult:
    """Every ending is a result, and is stored. `on_change` hears each step, and the ending last."""
    notices = (_IN_WRITING,) if spec.is_voice else ()
    opening = SpecResult(
        str(spec.path), spec.agent, session.env, spec.description, "", time.time(), notices=notices
    )
    play = specs.playing.Play(spec, opening, on_change, stop or threading.Event())
    try:
        play.result = replace(opening, judge=judge_name(judge, spec.judge))
        on_change(play.result)
        play.run(session.gateway, process.app, judge_timeout_s(judge, spec.judge))
    except Problem as problem:
        play.end(NOT_CONNECTED, str(problem))
    except KeyboardInterrupt:
        play.end(STOPPED, "Interrupted before a verdict.")
        _keep(session, play.result)
        raise
    result = _keep(session, play.result)
    on_change(result)
    return result


def _keep(session: Session, result: SpecResult) -> SpecResult:
    """Under the file's whole path, so that it is found from any folder."""
    try:
        save_result(session.store, replace(result, file=str(Path(result.file).resolve())))
    except Problem as problem:
        return replace(result, notices=(*result.notices, f"This result was not kept: {problem}"))
    return result
