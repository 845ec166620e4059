"""What changed between two runs, cell by cell."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.core.runs import FAULTS, Cell, Run

NEWLY_BROKEN = "newly broken"
FIXED = "fixed"
STILL_BROKEN = "still broken"
ADDED = "added"
REMOVED = "removed"
# One side has no verdict on the agent: an outage, nothing checked, or not played.
NOT_COMPARED = "not compared"
STILL_HELD = "still held"
KINDS = (NEWLY_BROKEN, FIXED, STILL_BROKEN, ADDED, REMOVED, NOT_COMPARED, STILL_HELD)
FLIPS = (NEWLY_BROKEN, FIXED)


@dataclass(frozen=True)
class Change:
    """One golden on one model. A run that did not have it is None."""

    kind: str
    golden: str
    model: str
    before: Cell | None
    after: Cell | None


@dataclass(frozen=True)
class RunDiff:
    before: Run
    after: Run
    # Every cell of either run: model by model, and within a model in the order of KINDS.
    changes: tuple[Change, ...]

    def of_kind(self, *kinds: str) -> list[Change]:
        return [change for change in self.changes if change.kind in kinds]

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(change.kind for change in self.changes)

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(change.model for change in self.changes))

    @property
    def has_regressed(self) -> bool:
        """A cell is broken that was not known to be."""
        unknown = self.of_kind(NEWLY_BROKEN, ADDED, NOT_COMPARED)
        return any(change.after and change.after.outcome in FAULTS for change in unknown)
