"""What a list needs of a run: its outcomes, without its plays."""

import statistics
from collections import Counter
from dataclasses import dataclass, replace

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.runs.run import Run, RunSetup

# A golden and a model.
CellKey = tuple[str, str]


@dataclass(frozen=True)
class RunSummary:
    """Its names are `Run`'s, so that the words for a row can be made of either."""

    id: str
    agent: str
    env: str
    started_at: float
    status: str
    purpose: str
    min_held: float
    # Without what each golden asked to be checked.
    setup: RunSetup | None
    cells: dict[CellKey, Repeats]
    tally: Counter[Outcome]
    has_held: bool
    has_broken: bool
    has_unread_calls: bool
    # What one play cost on average, in dollars, where the gateway priced it.
    costs: dict[CellKey, float]

    @classmethod
    def of(cls, run: Run) -> "RunSummary":
        # Most cells are alike, and share one object.
        alike = {cell.repeats: cell.repeats for cell in run.cells.values()}
        costs = {
            key: [play.cost_usd for play in cell.plays if play.cost_usd]
            for key, cell in run.cells.items()
        }
        return cls(
            id=run.id,
            agent=run.agent,
            env=run.env,
            started_at=run.started_at,
            status=run.status,
            purpose=run.purpose,
            min_held=run.min_held,
            setup=run.setup and replace(run.setup, asked=()),
            cells={key: alike[cell.repeats] for key, cell in run.cells.items()},
            tally=run.tally,
            has_held=run.has_held,
            has_broken=run.has_broken,
            has_unread_calls=bool(run.unread_calls),
            costs={key: statistics.fmean(paid) for key, paid in costs.items() if paid},
        )
