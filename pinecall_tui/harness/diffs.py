"""Comparing runs."""

from collections.abc import Iterable

from pinecall_tui.core import diffs
from pinecall_tui.core.diffs import Change, RunDiff
from pinecall_tui.core.runs import FAULTS, HELD, RUNNING, Cell, Run

_MEASURED = (HELD, *FAULTS)
# By whether it held before, and whether it holds after.
_KINDS = {
    (True, True): diffs.STILL_HELD,
    (True, False): diffs.NEWLY_BROKEN,
    (False, True): diffs.FIXED,
    (False, False): diffs.STILL_BROKEN,
}


def diff_runs(before: Run, after: Run) -> RunDiff:
    models = list(dict.fromkeys([*after.models, *before.models]))
    sides = {
        key: (before.cells.get(key), after.cells.get(key)) for key in after.cells | before.cells
    }
    changes = [Change(_kind_of(*cells), *key, *cells) for key, cells in sides.items()]
    changes.sort(key=lambda one: (models.index(one.model), diffs.KINDS.index(one.kind)))
    return RunDiff(before, after, tuple(changes))


def _kind_of(before: Cell | None, after: Cell | None) -> str:
    if before is None or after is None:
        return diffs.ADDED if after else diffs.REMOVED
    if before.outcome not in _MEASURED or after.outcome not in _MEASURED:
        return diffs.NOT_COMPARED
    return _KINDS[before.outcome == HELD, after.outcome == HELD]


def comparable_before(run: Run, runs: Iterable[Run]) -> Run | None:
    """Of the agent's earlier runs, the newest of those that share the most cells with this one.

    So one golden played alone does not hide what changed between two runs of the whole suite.
    """
    earlier = [one for one in runs if one.started_at < run.started_at and _is_alike(one, run)]
    best, most = None, 0
    for other in sorted(earlier, key=lambda one: -one.started_at):
        shared = run.cells.keys() & other.cells.keys()
        if len(shared) > most and any(other.cells[key].outcome in _MEASURED for key in shared):
            best, most = other, len(shared)
        if most == len(run.cells):
            break
    return best


def _is_alike(earlier: Run, run: Run) -> bool:
    if earlier.ask and run.ask and earlier.ask.is_spoken != run.ask.is_spoken:
        return False
    return (earlier.agent, earlier.env) == (run.agent, run.env) and earlier.status != RUNNING
