"""Cases in and out: from a call, from a file, into the repository, and gone for good."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pinecall_tui import gateway, sync
from pinecall_tui.actions.calls.find import find_call, source_call
from pinecall_tui.actions.goldens.from_call import (
    agent_of,
    golden_from_call,
    name_for,
    with_suggested_checks,
)
from pinecall_tui.actions.goldens.save import CHECKS_NOTHING
from pinecall_tui.actions.runs.suite import of_case
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_cases
from pinecall_tui.core.errors import GatewayProblem, Problem, StoreProblem
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.long_calls import MAX_TURNS, Cut, cut_of
from pinecall_tui.models.goldens.checks import has_check_that_can_fail
from pinecall_tui.models.goldens.suggest import as_expect
from pinecall_tui.project.goldens import WouldOverwrite as WouldOverwrite
from pinecall_tui.project.goldens import write_golden
from pinecall_tui.project.layout import safe_file_name
from pinecall_tui.views.cases.golden import demands

REPAIRED_IN_FILE = "The gateway saved it without its consent check, so we added one to the file."


@dataclass(frozen=True)
class Pulled:
    path: Path
    case: Case
    # False when the file said the same already.
    was_written: bool
    golden: Json
    # The file has the consent check that the case on the gateway lacks.
    is_repaired: bool = False
    # The case checks nothing, and the file has checks from what happened in its call.
    has_suggested_checks: bool = False

    @property
    def note(self) -> str:
        if self.has_suggested_checks:
            return f"The case had no check, so we took some from its call. {demands(self.golden)}"
        return "" if has_check_that_can_fail(self.golden) else CHECKS_NOTHING


class Kept(NamedTuple):
    case: Case
    # Set when the call was too long to be kept whole.
    cut: Cut | None

    @property
    def note(self) -> str:
        if self.cut is None:
            return ""
        return f"It has the last {MAX_TURNS} of the call's {self.cut.turns} turns."

    @property
    def checks_note(self) -> str:
        return CHECKS_NOTHING if self.case.checks_nothing else demands(self.case.golden)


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
    name = name or name_for(call)
    client, cut = session.gateway.in_env(call.env), cut_of(call)
    if cut is None:
        expect = as_expect(golden_from_call(session, call, name))
        case = gateway.cases.keep_call(client, call_id, name, expect, held_out=held_out)
    elif cut.lost_judges and not anyway:
        raise WouldLoseFault(
            f"The call has {cut.turns} turns, and a case can have its last {MAX_TURNS}. "
            f"{listed(cut.lost_judges)} broke before those, so the case may not show the fault."
        )
    else:
        agent = agent_of(session, call)
        _check_name(session, agent, name)
        golden = golden_from_call(session, call, name)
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
    golden = playable.golden
    if playable.checks_nothing and (call := source_call(session, case, offline=False)):
        golden = golden if call.unreadable else with_suggested_checks(session, golden, call)
    was_written = write_golden(path, golden, overwrite=overwrite)
    try:
        marked = gateway.cases.mark_kept_in_repo(session.gateway, case.id)
    except GatewayProblem as problem:
        raise Problem(f"{path} is written, but the case is not marked as kept. {problem}") from None
    cache_cases(session, [marked])
    return Pulled(
        path, marked, was_written, golden, playable.is_repaired, golden != playable.golden
    )


def forget_case(session: Session, case: Case) -> None:
    """For the whole org, with no undo. Its call stays on the gateway."""

    gateway.cases.forget_case(session.gateway, case.id)
    if session.store.cache.is_ready:
        try:
            sync.pull.erase_cases(session.sync_context, {case.id}, time.time())
        except StoreProblem as problem:
            raise Problem(f"{case.name} is forgotten, but is still cached. {problem}") from None
