"""Cases in and out: from a call, from a file, into the repository, and gone for good."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pinecall_tui import gateway, sync
from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.calls.find import find_call
from pinecall_tui.actions.runs.suite import CONSENT, of_case
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_cases
from pinecall_tui.core.errors import GatewayProblem, Problem, StoreProblem
from pinecall_tui.core.text import Json, listed, slug_of
from pinecall_tui.models.calls import CALLER, Call
from pinecall_tui.models.cases import Case
from pinecall_tui.models.long_calls import MAX_TURNS, Cut, cut_of, recalled_facts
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


class Kept(NamedTuple):
    case: Case
    # Set when the call was too long to be kept whole.
    cut: Cut | None

    @property
    def note(self) -> str:
        if self.cut is None:
            return ""
        return f"It has the last {MAX_TURNS} of the call's {self.cut.turns} turns."


class WouldLoseFault(Problem):
    """A judge broke on a turn that does not fit in the case. Ask, then keep it `anyway`."""


def keep_call(
    session: Session,
    call_id: str,
    name: str | None,
    *,
    held_out: bool = False,
    anyway: bool = False,
) -> Kept:
    """The case is born approved. With no name, it is named after the caller's first line."""
    call = find_call(session, call_id)
    first = next((moment.text for moment in call.moments if moment.kind == CALLER), "")
    name = name or f"{slug_of(first) or 'call'}-{call_id.removeprefix('call_')[:6]}"
    client, cut = session.gateway.in_env(call.env), cut_of(call)
    if cut is None:
        case = gateway.cases.keep_call(client, call_id, name, held_out=held_out)
    elif cut.lost_judges and not anyway:
        raise WouldLoseFault(
            f"The call has {cut.turns} turns, and a case can have its last {MAX_TURNS}. "
            f"{listed(cut.lost_judges)} broke before those, so the case may not show the fault."
        )
    else:
        agent = call.entries[0].get("agent") or choose_agent(session)
        _check_name(session, agent, name)
        golden = _golden_of_last_turns(session, call, cut, name)
        case = gateway.cases.write_case(client, agent, golden, held_out=held_out)
    cache_cases(session, [case])
    return Kept(case, cut)


def _check_name(session: Session, agent: str, name: str) -> None:
    """The route for a written case has the name in its path, and replaces a case of that name."""
    if "/" in name:
        raise Problem("The name of a long call's case cannot contain a slash. Choose another name.")
    if name in (case.name for case in gateway.cases.list_cases(session.gateway, agent=agent).cases):
        raise Problem(
            f"{agent} has a case named {name} already. Forget it, or choose another name."
        )


def _golden_of_last_turns(session: Session, call: Call, cut: Cut, name: str) -> Json:
    """It opens in the state that the call had reached, with all that the call recalled."""
    client = session.gateway.in_env(call.env)
    golden = gateway.calls.golden_of_call(client, call.id, name, cut.after_seq)
    if facts := recalled_facts(call):
        golden["memory"] = facts
    # The gateway leaves consent unchecked, and a written case does not say what broke.
    expect = golden.get("expect") or {}
    if CONSENT in (broke.judge for broke in call.broken) and not expect.get("not_tools"):
        golden["expect"] = expect | {"judges": [*(expect.get("judges") or ()), CONSENT]}
    return golden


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
