"""Comparing runs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

from pinecall_tui import sync
from pinecall_tui.models import diffs
from pinecall_tui.models.cases import Case
from pinecall_tui.models.diffs import Change, Moved, RunDiff, Side
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.plays import CALL_METRIC, Score
from pinecall_tui.models.runs import DONE, PROOF_BEFORE, RUNNING, SHRINK, Cell, Run
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store
from pinecall_tui.store.runs import PROMPT
from pinecall_tui.sync.context import SyncContext

_MEASURED = (Outcome.HELD, Outcome.BROKEN, Outcome.FLAKY)
# Checks that passed with no log to back them are enough to show that something has broken since.
_COMPARED_WITH = (*_MEASURED, Outcome.UNREAD)
# By whether it held before, and whether it held after.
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
    changes.sort(key=lambda change: (models.index(change.model), diffs.KINDS.index(change.kind)))
    return RunDiff(before, after, tuple(changes))


def _kind_of(before: Cell | None, after: Cell | None) -> str:
    if before is None or after is None:
        return diffs.ADDED if after else diffs.REMOVED
    if before.outcome not in _COMPARED_WITH or after.outcome not in _MEASURED:
        return diffs.NOT_COMPARED
    return _KINDS[not before.outcome.is_fault, after.outcome == Outcome.HELD]


def comparable_before(run: Run, runs: Iterable[Run]) -> Run | None:
    """Of the agent's earlier runs, the newest of those that share the most cells with this one.

    So one golden played alone does not hide what changed between two runs of the whole suite.
    """
    earlier = [
        candidate
        for candidate in runs
        if candidate.started_at < run.started_at and _is_alike(candidate, run)
    ]
    # A proof's "before" plays old settings on purpose: only its "after" is compared with it.
    if run.purpose == PROOF_BEFORE:
        return None
    earlier = [
        candidate for candidate in earlier if candidate.purpose != PROOF_BEFORE or run.purpose
    ]
    best, most = None, 0
    for candidate in sorted(earlier, key=attrgetter("started_at"), reverse=True):
        shared = run.cells.keys() & candidate.cells.keys()
        if len(shared) > most and any(
            candidate.cells[key].outcome in _COMPARED_WITH for key in shared
        ):
            best, most = candidate, len(shared)
        if most == len(run.cells):
            break
    return best


def _is_alike(earlier: Run, run: Run) -> bool:
    # Cuts are numbered, so two of one name are different goldens.
    if SHRINK in (earlier.purpose, run.purpose):
        return False
    if earlier.setup and run.setup and earlier.setup.is_spoken != run.setup.is_spoken:
        return False
    return (earlier.agent, earlier.env) == (run.agent, run.env) and earlier.status != RUNNING


def moved_checks(diff: RunDiff) -> Iterator[Moved]:
    """Those that flipped, those that are new and broken, and those no longer measured."""
    for change in diff.changes:
        old, new = _checks_of(change.before), _checks_of(change.after)
        # Only a play that crashed has this score, so in one that was measured it has passed.
        if CALL_METRIC in old and new:
            new.setdefault(CALL_METRIC, Score(CALL_METRIC, True, ""))
        for metric, latest in (old | new).items():
            was, now = _verdict(old.get(metric)), _verdict(new.get(metric))
            if was != now and (was, now) != (diffs.NOT_MEASURED, Outcome.HELD):
                reason = latest.reason if metric in new else ""
                yield Moved(change.model, change.golden, metric, was, now, reason)


def _checks_of(cell: Cell | None) -> dict[str, Score]:
    """Over its repeats, a check that failed once has failed."""
    plays = [play for play in cell.plays if play.outcome in _MEASURED] if cell else []
    scores = [score for play in plays for score in play.scores if score.passed is not None]
    return {score.metric: score for score in sorted(scores, key=lambda score: not score.has_passed)}


def _verdict(score: Score | None) -> str:
    return (
        diffs.NOT_MEASURED
        if score is None
        else Outcome.HELD
        if score.has_passed
        else Outcome.BROKEN
    )


def exit_code_of(diff: RunDiff) -> int:
    """1 when a check is newly broken; else 2 unless the later run measured all that it had."""
    if any(check.now == Outcome.BROKEN for check in moved_checks(diff)):
        return 1
    outcomes = set(diff.after.tally)
    return 0 if diff.after.status == DONE and outcomes and outcomes <= set(_MEASURED) else 2


def sides_of(diff: RunDiff, change: Change) -> tuple[Side, Side]:
    return (
        played_side("Before", diff.before, change.before),
        played_side("After", diff.after, change.after),
    )


def played_side(title: str, run: Run, cell: Cell | None) -> Side:
    play = cell.play_to_show if cell else None
    if play and play.call:
        return Side(title, play.call, run.env, cell)
    why = "It has no finished call in this run." if cell else "This run did not have it."
    return Side(title, None, run.env, cell, why_unread=why)


def original_side(case: Case) -> Side:
    why = None if case.source_call else "A person wrote this case, so it has no call."
    return Side("Original call", case.source_call, case.source_env, why_unread=why)


def from_cache(store: Store, side: Side) -> Side:
    if side.call_id is None or (call := cached_call(store, side.call_id)) is None:
        return side
    if call.unreadable:
        return replace(side, why_unread=call.unreadable)
    return replace(side, call=call, prompt=document(store, PROMPT, call.id))


def fetch_sides(context: SyncContext, sides: Iterable[Side]) -> bool:
    """Whether any had to be read. The gateway audits each read."""

    unread = [side for side in sides if from_cache(context.store, side).needs_fetch]
    return bool(
        [
            sync.runs.pull_played_call(context, side.call_id, side.env)
            for side in unread
            if side.call_id
        ]
    )
