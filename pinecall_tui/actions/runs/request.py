"""What a run can be made of, and a choice of it that can be played again and again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pinecall_tui import gateway
from pinecall_tui.actions.runs import suite
from pinecall_tui.actions.runs.play import Plan
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import KeyRefused, Problem, Refused
from pinecall_tui.core.text import listed
from pinecall_tui.models.runs import DECLARED, AgentProcess, Run
from pinecall_tui.models.settings import CORNERS, Version
from pinecall_tui.project.layout import Project
from pinecall_tui.store import inbox
from pinecall_tui.store.runs import list_runs

T = TypeVar("T")


@dataclass(frozen=True)
class Choices:
    suite: list[Playable]
    models: list[str]
    # Of the holder's corner, newest first.
    versions: list[Version]


@dataclass(frozen=True)
class Pick:
    """Goldens by name, so that each play reads them as they are by then."""

    agent: str
    env: str
    # None is all that there are, new ones too.
    goldens: tuple[str, ...] | None = None
    models: tuple[str, ...] = ()
    version: int | None = None
    repeat: int = 1
    is_spoken: bool = False
    # The goldens that are known to be cases, each with the case's id.
    cases: dict[str, str] = field(default_factory=dict)


def read_choices(session: Session, project: Project, agent: str, process: AgentProcess) -> Choices:

    if not (found := suite.files_and_nightly(session, project, agent)):
        raise Problem(
            f"There is nothing to play for {agent}. Approve a case, or write a golden in "
            f"{project.goldens_folder(agent).relative_to(project.root)}."
        )
    client, versions = session.gateway, list[Version]()
    if process.corner in CORNERS:
        versions = _if_allowed(lambda: gateway.settings.read_history(client, agent, process.corner))
    played = [model for run in list_runs(session.store, session.env, agent) for model in run.models]
    models = dict.fromkeys(
        [*_if_allowed(lambda: gateway.pipeline.offered_models(client, agent)), *played]
    )
    return Choices(
        found,
        [model for model in models if "/" in model],
        sorted(versions, key=lambda one: -one.number),
    )


def _if_allowed(read: Callable[[], list[T]]) -> list[T]:
    try:
        return read()
    except KeyRefused:
        raise
    except Refused:
        return []


def broken_of(run: Run) -> Pick:
    """On the models where one broke, and on today's settings: that is where a fix is."""
    broken = [cell for cell in run.cells.values() if cell.outcome.is_fault]
    return Pick(
        run.agent,
        run.env,
        goldens=tuple(dict.fromkeys(cell.golden for cell in broken)),
        models=tuple(dict.fromkeys(cell.model for cell in broken if cell.model != DECLARED)),
        repeat=run.setup.repeat if run.setup else 1,
        is_spoken=bool(run.setup and run.setup.is_spoken),
        cases=run.setup.cases if run.setup else {},
    )


def plan_of(session: Session, project: Project, pick: Pick, process: AgentProcess) -> Plan:
    found = suite.files_and_nightly(session, project, pick.agent)
    if pick.goldens is not None:
        found = _named(session, pick, found)
    line = {"voice": True} if pick.is_spoken else {}
    return Plan(pick.agent, found, process, pick.models, pick.version, pick.repeat, line)


def left_out(pick: Pick, plan: Plan) -> list[str]:
    """The names that no file or case has any more."""
    planned = {one.name for one in plan.suite}
    return [name for name in pick.goldens or () if name not in planned]


def _named(session: Session, pick: Pick, usual: Sequence[Playable]) -> list[Playable]:
    by_name, names = {one.name: one for one in usual}, list(pick.goldens or ())
    for name in set(names) - by_name.keys():
        # A case that was played by name need not be in the nightly.
        case = inbox.case_by_id(session.store, pick.cases.get(name, ""))
        if case := case or next(iter(inbox.cases_named(session.store, name, pick.agent)), None):
            by_name[name] = suite.of_case(session, case)
    if not (found := [by_name[name] for name in names if name in by_name]):
        raise Problem(
            f"No file here and no case is named {listed(names[:3], 'or')}, and the gateway keeps "
            "no copy of a golden. Open the app in the project that has them."
        )
    return found
