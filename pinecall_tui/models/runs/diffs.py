"""What changed between two runs, cell by cell."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.runs.differences import Difference
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.models.wire.runs import PromptBlock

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
NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Change:
    """One golden on one model. A run that did not have it is None."""

    kind: str
    golden: str
    model: str
    before: Cell | None
    after: Cell | None
    # The run that `before` is of.
    before_run: Run
    # None when the held rate is the same, or a side has none.
    difference: Difference | None = None

    @property
    def is_beyond_chance(self) -> bool:
        return bool(self.difference and self.difference.is_beyond_chance)


@dataclass(frozen=True)
class RunDiff:
    before: Run
    after: Run
    # Every cell of either run: model by model, and within a model in the order of KINDS.
    changes: tuple[Change, ...]
    # By model, where the held rate of all its goldens together differs.
    totals: dict[str, Difference]

    def of_kind(self, *kinds: str) -> list[Change]:
        return [change for change in self.changes if change.kind in kinds]

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(change.kind for change in self.changes)

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(change.model for change in self.changes))


@dataclass(frozen=True)
class Side:
    """One of two calls that are compared."""

    title: str
    call_id: str | None
    env: str
    # The cell that it played; None for a case's original call.
    cell: Cell | None = None
    # Both are None until they are read from the store, and when they cannot be.
    call: Call | None = None
    prompt: list[PromptBlock] | None = None
    why_unread: str | None = None
    # The case that it played or left, whose name has the caller's words.
    case_id: str | None = None

    @property
    def needs_fetch(self) -> bool:
        return self.prompt is None and self.why_unread is None


@dataclass(frozen=True)
class Moved:
    """One check whose result differs between two runs."""

    model: str
    golden: str
    metric: str
    was: str
    now: str
    reason: str
