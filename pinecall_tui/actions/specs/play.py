"""Playing a spec against the process that runs its agent, and keeping the result."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pinecall_tui import gateway, specs
from pinecall_tui.actions.cases import throwaway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.specs.spec import NEEDS_VOICE, STOPPED, JudgeChoice, Spec, SpecResult
from pinecall_tui.models.specs.verdict import checked_against
from pinecall_tui.specs.providers import judge_name, judge_timeout_s
from pinecall_tui.store.specs import save_result

_IN_WRITING = "This spec asks for voice, and was played in writing: speech itself is not tested."
_NOT_SPOKEN = (
    "This spec has `mode: voice`, and specs cannot be spoken, so it was not played. To check its "
    "words alone, play it in writing: pass --in-writing, or choose that in the app."
)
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
    stop, opening = stop or threading.Event(), opening_of(spec, session.env, judge)

    def note(so_far: SpecResult) -> None:
        if so_far.call:
            throwaway.mark(session, so_far.call)
        on_change(so_far)

    play = specs.playing.Play(spec, opening, note, stop)
    try:
        if not spec.needs_voice:
            on_change(opening)
            play.run(session.gateway, process.app, judge_timeout_s(judge, spec.judge))
        result = _settle(session, play.result, stop, is_offline=play.is_offline)
    except KeyboardInterrupt:
        play.end(STOPPED, "Interrupted before a verdict.")
        _keep(session, play.result)
        raise
    result = _keep(session, result)
    on_change(result)
    return result


def opening_of(spec: Spec, env: str, judge: JudgeChoice) -> SpecResult:
    """A spec that needs voice has its ending already."""
    name = judge_name(judge, spec.judge)
    opening = SpecResult(str(spec.path), spec.agent, env, spec.description, name, time.time())
    if spec.needs_voice:
        return replace(opening, outcome=NEEDS_VOICE, summary=_NOT_SPOKEN)
    return replace(opening, notices=(_IN_WRITING,)) if spec.is_voice else opening


def _settle(
    session: Session, result: SpecResult, stop: threading.Event, *, is_offline: bool
) -> SpecResult:
    """Take the call's case out of the inbox, and check the ending against the call's log."""
    if not result.call:
        return checked_against(result, None)
    throwaway.mark(session, result.call)
    if is_offline:
        # The mark lets the next sync remove the case.
        return checked_against(result, None)
    if stop.is_set():
        left = filter(None, [throwaway.clear_briefly(session, result.call)])
        return checked_against(replace(result, notices=(*result.notices, *left)), None)
    notices = [throwaway.clear(session, result.call, stop)]
    try:
        log = gateway.calls.read_call(session.gateway, result.call).log
    except Problem as problem:
        log = None
        notices.append(f"The call's log could not be read. {problem}")
    return checked_against(replace(result, notices=(*result.notices, *filter(None, notices))), log)


def _keep(session: Session, result: SpecResult) -> SpecResult:
    """Under the file's whole path, so that it is found from any folder."""
    try:
        save_result(session.store, replace(result, file=str(Path(result.file).resolve())))
    except Problem as problem:
        return replace(result, notices=(*result.notices, f"This result was not kept: {problem}"))
    return result
