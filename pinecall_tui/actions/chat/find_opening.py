"""Whom `chat` talks to, and from where."""

import time
from contextlib import suppress
from pathlib import Path

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.calls.find import cached_or_pulled, find_call, source_call
from pinecall_tui.actions.cases.find import find_case
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_call
from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.core.files import files_at
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.chat import Opening, script_of_call, script_of_case
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.project.layout import Project
from pinecall_tui.store.inbox import case_of_call


def opening_from(session: Session, name: str, turn: int | None) -> Opening:
    """`name` is a case's name, or the id of a call of either environment."""
    if name.startswith("call_"):
        call = find_call(session, name)
        _cache(session, call)
        agent = call.agent or choose_agent(session)
        if session.agent not in (None, agent):
            raise Problem(f"{name} is a call of {agent}, not of {session.agent}. Drop --agent.")
        return script_of_call(call, agent).opening(turn)
    case = find_case(session, name)
    return script_of_case(case, source_call(session, case, offline=False)).opening(turn)


def _cache(session: Session, call: Call) -> None:
    """The chat will be cached, and sync notices the erasure only of a call that we have."""
    with suppress(StoreProblem):
        session.store.prepare()
    cache_call(session, call, time.time())


def opening_at(session: Session, call: Call, seq: int | None) -> Opening:
    """At that entry of the call. With none, at the cited turn."""
    if case := case_of_call(session.store, call.id):
        script = script_of_case(case, call)
    elif call.unreadable:
        raise Problem(call.unreadable)
    else:
        script = script_of_call(call, call.agent or choose_agent(session))
    return script.opening(None if seq is None else script.turn_at(seq))


def read_opening(session: Session, source: Case | CallTarget) -> Opening:
    """At the cited turn. The call comes from the cache if it is there."""
    if isinstance(source, CallTarget):
        return opening_at(session, cached_or_pulled(session, source.id, source.env), None)
    call_id, env = source.source_call, source.source_env
    is_readable = env in session.identity.environments
    call = cached_or_pulled(session, call_id, env) if call_id and is_readable else None
    return script_of_case(source, call).opening()


def agent_to_chat_with(session: Session, folder: Path) -> str:
    """Of a project's several: the one whose folder this is in, else the one with most goldens."""
    project = session.project
    agents = [] if session.agent else project.agents()
    for agent in agents:
        if folder.is_relative_to(project.root / "agents" / agent):
            return agent
    goldens = {agent: _goldens_of(project, agent) for agent in agents}
    most = [agent for agent in agents if goldens[agent] == max(goldens.values())]
    return most[0] if len(most) == 1 else choose_agent(session)


def _goldens_of(project: Project, agent: str) -> int:
    return sum(len(files_at(folder, (".json",))) for folder in project.goldens_folders(agent))
