"""Every test of an agent, whatever its kind, with what its last results say of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.outcome import SETTLED, Outcome
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.specs.spec import AGENT, Spec, SpecResult

FILE, NIGHTLY, SPEC = "file", "nightly", "spec"
MOST_RESULTS = 10
# Two changes are a regression and its fix.
_SUSPECT_FLIPS = 3


@dataclass(frozen=True)
class PastResult:
    """A test in one run, on all of that run's models; or one play of a spec."""

    outcome: Outcome
    at: float
    # Both None for a spec. The model is the one that explains the outcome.
    run: str | None = None
    model: str | None = None
    # Only results on the same models are compared.
    models: frozenset[str] = frozenset()
    # Whether it both held and broke on one model. None when no model measured it twice.
    is_mixed: bool | None = None
    # Another client played its own copy of the file, whenever ours was saved.
    is_ours: bool = True

    @classmethod
    def of_cells(cls, run: RunSummary, cells: dict[str, Repeats]) -> "PastResult":
        order = {Outcome.BROKEN: 0, Outcome.FLAKY: 1, Outcome.HELD: 3}
        model = min(cells, key=lambda name: order.get(cells[name].outcome, 2))
        repeated = [cell for cell in cells.values() if cell.measured > 1]
        is_mixed = any(0 < cell.held < cell.measured for cell in repeated) if repeated else None
        outcome, is_ours = cells[model].outcome, run.setup is not None
        return cls(outcome, run.started_at, run.id, model, frozenset(cells), is_mixed, is_ours)

    @classmethod
    def of_spec(cls, result: SpecResult) -> "PastResult":
        other = Outcome.BROKEN if result.fault == AGENT else Outcome.NO_VERDICT
        return cls(Outcome.HELD if result.has_passed else other, result.started_at)


def results_by_golden(runs: Iterable[RunSummary]) -> dict[str, list[PastResult]]:
    """Of one agent's runs. Both they and the results are newest first."""
    results: dict[str, list[PastResult]] = {}
    for run in runs:
        by_golden: dict[str, dict[str, Repeats]] = {}
        for (golden, model), cell in run.cells.items():
            if len(results.setdefault(golden, [])) < MOST_RESULTS:
                by_golden.setdefault(golden, {})[model] = cell
        for golden, cells in by_golden.items():
            results[golden].append(PastResult.of_cells(run, cells))
    return results


@dataclass(frozen=True)
class ListedTest:
    kind: str
    # None for a spec that cannot be read and lies in no agent's folder.
    agent: str | None
    name: str
    path: Path | None = None
    saved_at: float = 0.0
    # As it is played.
    golden: Json = field(default_factory=dict)
    spec: Spec | None = None
    case: Case | None = None
    # Why its file cannot be played.
    problem: str | None = None
    checks_nothing: bool = False
    # Newest first.
    results: Sequence[PastResult] = ()

    @property
    def key(self) -> tuple[object, ...]:
        return (self.agent, self.path, self.name)

    @property
    def last(self) -> PastResult | None:
        return next(iter(self.results), None)

    @property
    def is_edited(self) -> bool:
        return self.last is not None and self.last.is_ours and self.saved_at > self.last.at

    @property
    def is_flaky(self) -> bool:
        """Only repeats show it: between two runs, the agent may have changed."""
        repeated = (result.is_mixed for result in self.results if result.is_mixed is not None)
        return next(repeated, False)

    @property
    def flips(self) -> int:
        """How often it went between held and broken, since it was last played with repeats."""
        by_models: dict[frozenset[str], list[Outcome]] = {}
        for result in self.results:
            if result.outcome in SETTLED:
                by_models.setdefault(result.models, []).append(result.outcome)
            if result.is_mixed is not None:
                break
        changes = (sum(a != b for a, b in pairwise(own)) for own in by_models.values())
        return max(changes, default=0)

    @property
    def may_be_flaky(self) -> bool:
        return not self.is_flaky and self.flips >= _SUSPECT_FLIPS
