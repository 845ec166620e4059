"""Cases in and out: from a call, from a file, into the repository, and gone for good."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.calls import CALLER, Call
from pinecall_tui.core.cases import Case
from pinecall_tui.core.errors import GatewayProblem, Problem, Refused, StoreProblem
from pinecall_tui.core.identity import PRODUCTION
from pinecall_tui.core.text import Json, listed, slug_of
from pinecall_tui.harness.session import Session
from pinecall_tui.harness.suite import of_case
from pinecall_tui.project.goldens import write_golden
from pinecall_tui.project.layout import Project, safe_file_name

REPAIRED_IN_FILE = "The gateway keeps it without its consent check, so the file was given one."


@dataclass(frozen=True)
class Pulled:
    path: Path
    case: Case
    # False when the file said the same already.
    was_written: bool
    # The file checks what the case on the gateway does not.
    is_repaired: bool = False


def find_call(session: Session, call_id: str) -> Call:
    """In whichever environment has it, the one in view first."""
    from pinecall_tui.gateway.calls import read_call

    identity = session.identify()
    for env in sorted(identity.environments, key=lambda one: one != session.env):
        try:
            return read_call(session.gateway.in_env(env), call_id)
        except Refused as refusal:
            if refusal.status != 404:
                raise
    raise Problem(
        f"No call {call_id} can be read in {listed(identity.environments, 'or')}: it is mistyped, "
        f"erased or in a colleague's corner. {identity.barred_from(PRODUCTION) or 'Check its id.'}"
    )


def keep_call(session: Session, call_id: str, name: str | None, *, held_out: bool = False) -> Case:
    """The case is born approved. With no name, it is named after the caller's first line."""
    from pinecall_tui.gateway import cases

    call = find_call(session, call_id)
    first = next((moment.text for moment in call.moments if moment.kind == CALLER), "")
    name = name or f"{slug_of(first) or 'call'}-{call_id.removeprefix('call_')[:6]}"
    gateway = session.gateway.in_env(call.env)
    return _cached(session, cases.keep_call(gateway, call_id, name, held_out=held_out))


def add_case(session: Session, agent: str, golden: Json, *, held_out: bool = False) -> Case:
    """It replaces a case of that name that a person wrote, and never one born from a call."""
    from pinecall_tui.gateway import cases

    return _cached(session, cases.write_case(session.gateway, agent, golden, held_out=held_out))


def pull_case(
    session: Session, case: Case, folder: Path | None = None, *, overwrite: bool = False
) -> Pulled:
    """The file comes first: once the case is marked, the nightly leaves it to the file."""
    from pinecall_tui.gateway import cases

    folder = folder or Project.around(Path.cwd()).goldens_folder(case.agent)
    path = folder / f"{safe_file_name(case.name)}.json"
    playable = of_case(session, case)
    was_written = write_golden(path, playable.golden, overwrite=overwrite)
    try:
        marked = cases.mark_kept_in_repo(session.gateway, case.id)
    except GatewayProblem as problem:
        raise Problem(f"{path} is written, but the case is not marked as kept. {problem}") from None
    return Pulled(path, _cached(session, marked), was_written, playable.is_repaired)


def forget_case(session: Session, case: Case) -> None:
    """For the whole org, with no undo. Its call stays on the gateway."""
    from pinecall_tui.gateway import cases

    cases.forget_case(session.gateway, case.id)
    if session.store.cache.is_ready:
        from pinecall_tui.sync.pull import erase_cases

        erase_cases(session.link, {case.id}, time.time())


def _cached(session: Session, case: Case) -> Case:
    if session.store.cache.is_ready:
        from pinecall_tui.sync.pull import record_cases

        with suppress(StoreProblem):  # the gateway has it: a full disk must not say otherwise
            record_cases(session.link, [case])
    return case
