"""What a run is asked to play, and the options that a user can pick from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from pinecall_tui import gateway
from pinecall_tui.actions.runs.select import Selection, choose_suite
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import KeyRefused, Problem, Refused
from pinecall_tui.core.text import Json
from pinecall_tui.models.runs.run import DECLARED, AgentProcess, Run
from pinecall_tui.models.runs.summary import CellKey, RunSummary
from pinecall_tui.models.settings.versions import CORNERS, Version
from pinecall_tui.store.runs import list_summaries

T = TypeVar("T")


@dataclass(frozen=True)
class RunRequest:
    agent: str
    env: str
    selection: Selection = field(default_factory=Selection)
    # As `provider/model`. With none, the model that the agent declares.
    models: tuple[str, ...] = ()
    version: int | None = None
    repeat: int = 1
    # For a spoken run: {"voice": True}, and any noise on the line, by the gateway's names.
    line: Json = field(default_factory=dict)
    # Wait behind a run that is going, in place of raising RunInTheWay.
    waits: bool = False
    # The share of a golden's plays that must hold.
    min_held: float = 1.0


@dataclass(frozen=True)
class RunOptions:
    goldens: list[Playable]
    models: list[str]
    # Of the process's corner, newest first.
    versions: list[Version]
    # What a play of each cell last cost, in dollars.
    paid: dict[CellKey, float]


def read_options(session: Session, agent: str, process: AgentProcess) -> RunOptions:
    if not (goldens := choose_suite(session, agent, Selection()).goldens):
        project = session.project
        raise Problem(
            f"There is nothing to play for {agent}. Approve a case, or write a golden in "
            f"{project.goldens_folder(agent).relative_to(project.root)}."
        )
    client, versions = session.gateway, list[Version]()
    if process.corner in CORNERS:
        versions = _if_allowed(lambda: gateway.settings.read_history(client, agent, process.corner))
    earlier = list_summaries(session.store, session.env, agent, only_tests=True)
    played = [model for run in earlier for _, model in run.cells]
    models = dict.fromkeys(
        [*_if_allowed(lambda: gateway.pipeline.offered_models(client, agent)), *played]
    )
    return RunOptions(
        goldens,
        [model for model in models if "/" in model],
        sorted(versions, key=lambda version: -version.number),
        {
            key: usd
            for run in reversed(earlier)
            if not _is_spoken(run)
            for key, usd in run.costs.items()
        },
    )


def _is_spoken(run: RunSummary) -> bool:
    return bool(run.setup and run.setup.is_spoken)


def _if_allowed(read: Callable[[], list[T]]) -> list[T]:
    try:
        return read()
    except KeyRefused:
        raise
    except Refused:
        return []


def broken_again(run: Run) -> RunRequest:
    """On the models where one broke, and on today's settings: that is where a fix is."""
    broken = [cell for cell in run.cells.values() if cell.outcome.is_fault]
    cases = run.setup.cases if run.setup else {}
    return RunRequest(
        run.agent,
        run.env,
        Selection(only={cell.golden: cases.get(cell.golden) for cell in broken}),
        models=tuple(dict.fromkeys(cell.model for cell in broken if cell.model != DECLARED)),
        repeat=run.repeat,
        min_held=run.min_held,
        line={"voice": True} if run.setup and run.setup.is_spoken else {},
    )
