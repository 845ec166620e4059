"""Cases in and out: from a call, from a file, into the repository, and gone for good."""

import time
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui import gateway, sync
from pinecall_tui.actions.calls.find import find_call
from pinecall_tui.actions.runs.suite import of_case
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_cases
from pinecall_tui.core.errors import GatewayProblem, Problem, StoreProblem
from pinecall_tui.core.text import Json, slug_of
from pinecall_tui.models.calls import CALLER
from pinecall_tui.models.cases import Case
from pinecall_tui.project.goldens import WouldOverwrite as WouldOverwrite
from pinecall_tui.project.goldens import write_golden
from pinecall_tui.project.layout import safe_file_name

REPAIRED_IN_FILE = "The gateway saved it without its consent check, so we added one to the file."


@dataclass(frozen=True)
class Pulled:
    path: Path
    case: Case
    # False when the file said the same already.
    was_written: bool
    # The file checks what the case on the gateway does not.
    is_repaired: bool = False


def keep_call(session: Session, call_id: str, name: str | None, *, held_out: bool = False) -> Case:
    """The case is born approved. With no name, it is named after the caller's first line."""

    call = find_call(session, call_id)
    first = next((moment.text for moment in call.moments if moment.kind == CALLER), "")
    name = name or f"{slug_of(first) or 'call'}-{call_id.removeprefix('call_')[:6]}"
    client = session.gateway.in_env(call.env)
    case = gateway.cases.keep_call(client, call_id, name, held_out=held_out)
    cache_cases(session, [case])
    return case


def add_case(session: Session, agent: str, golden: Json, *, held_out: bool = False) -> Case:
    """It replaces a case of that name that a person wrote, and never one born from a call."""

    case = gateway.cases.write_case(session.gateway, agent, golden, held_out=held_out)
    cache_cases(session, [case])
    return case


def pull_case(
    session: Session, case: Case, folder: Path | None = None, *, overwrite: bool = False
) -> Pulled:
    """The file comes first: once the case is marked, the nightly leaves it to the file."""

    folder = folder or session.project.goldens_folder(case.agent)
    path = folder / f"{safe_file_name(case.name)}.json"
    playable = of_case(session, case)
    was_written = write_golden(path, playable.golden, overwrite=overwrite)
    try:
        marked = gateway.cases.mark_kept_in_repo(session.gateway, case.id)
    except GatewayProblem as problem:
        raise Problem(f"{path} is written, but the case is not marked as kept. {problem}") from None
    cache_cases(session, [marked])
    return Pulled(path, marked, was_written, playable.is_repaired)


def forget_case(session: Session, case: Case) -> None:
    """For the whole org, with no undo. Its call stays on the gateway."""

    gateway.cases.forget_case(session.gateway, case.id)
    if session.store.cache.is_ready:
        try:
            sync.pull.erase_cases(session.sync_context, {case.id}, time.time())
        except StoreProblem as problem:
            raise Problem(f"{case.name} is forgotten, but is still cached. {problem}") from None
