"""Comparing runs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from pinecall_tui import sync
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs import diffs
from pinecall_tui.models.runs.differences import differences
from pinecall_tui.models.runs.diffs import Change, Moved, RunDiff, Side
from pinecall_tui.models.runs.plays import CALL_METRIC, Score
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.runs.run import DONE, RUNNING, Cell, Run
from pinecall_tui.models.runs.summary import CellKey, RunSummary
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store
from pinecall_tui.store.runs import PROMPT, list_summaries, run_by_id
from pinecall_tui.sync.context import SyncContext

AnyRun = TypeVar("AnyRun", Run, RunSummary)
# A run's id, a golden and a model.
CellPlace = tuple[str, str, str]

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


def diff_runs(before: Run, after: Run, older: Sequence[Run] = ()) -> RunDiff:
    """A cell that `before` lacks is compared with the first of `older` that measured it.

    Both sides are judged by the later run's share, so that changing it is no fix and no fault.
    """
    sources = _sources(after, [before, *older])
    earlier = {
        key: replace(run.cells[key], min_held=after.min_held) for key, run in sources.items()
    }
    by_model: dict[str, dict[str, tuple[Repeats, Repeats]]] = {}
    for key in earlier.keys() & after.cells.keys():
        by_model.setdefault(key[1], {})[key[0]] = (earlier[key].repeats, after.cells[key].repeats)
    found = differences(by_model)
    changes = []
    for key in after.cells | earlier:
        old, new = earlier.get(key), after.cells.get(key)
        kind = _kind_of(old.outcome if old else None, new.outcome if new else None)
        changes.append(Change(kind, *key, old, new, sources.get(key, before), found.get(key[::-1])))
    models = list(dict.fromkeys([*after.models, *before.models]))
    changes.sort(key=lambda change: (models.index(change.model), diffs.KINDS.index(change.kind)))
    totals = {model: found[model, None] for model in models if (model, None) in found}
    return RunDiff(before, after, tuple(changes), totals)


def count_changes(store: Store, run: RunSummary) -> Counter[str]:
    """The tally of the diff with the runs before it. Empty when none compares."""
    if run.status == RUNNING or not (baselines := runs_before(run, _tests_before(store, run))):
        return Counter()
    was = {
        key: _outcome_at(source.cells[key], run.min_held)
        for key, source in _sources(run, baselines).items()
    }
    now = {key: cell.outcome for key, cell in run.cells.items()}
    return Counter(_kind_of(was.get(key), now.get(key)) for key in now | was)


def _outcome_at(repeats: Repeats, min_held: float) -> Outcome:
    """Most cells share one object, which knows its outcome already."""
    return (
        repeats if repeats.min_held == min_held else replace(repeats, min_held=min_held)
    ).outcome


def _kind_of(before: Outcome | None, after: Outcome | None) -> str:
    if before is None or after is None:
        return diffs.ADDED if after else diffs.REMOVED
    if before not in _COMPARED_WITH or after not in _MEASURED:
        return diffs.NOT_COMPARED
    return _KINDS[not before.is_fault, after == Outcome.HELD]


def _sources(run: AnyRun, baselines: Sequence[AnyRun]) -> dict[CellKey, AnyRun]:
    """The run that each cell is compared with: the first, else the next that measured it."""
    sources = dict.fromkeys(baselines[0].cells, baselines[0])
    lacking = run.cells.keys() - sources.keys()
    for older in baselines[1:]:
        shared = lacking & older.cells.keys()
        measured = {key for key in shared if older.cells[key].outcome in _COMPARED_WITH}
        sources |= dict.fromkeys(measured, older)
        lacking -= measured
    return sources


def runs_before(run: RunSummary, runs: Iterable[RunSummary]) -> list[RunSummary]:
    """What a run is compared with, as `diff_runs` takes them.

    First, the newest of the earlier runs that share the most cells with it, so that one golden
    played alone does not hide what changed between two whole suites. Then, for each cell which
    that one lacks, the last run that measured it.
    """
    earlier = [candidate for candidate in runs if _can_precede(candidate, run)]
    earlier.sort(key=attrgetter("started_at"), reverse=True)
    best, most = None, 0
    for candidate in earlier:
        shared = run.cells.keys() & candidate.cells.keys()
        if len(shared) > most and any(
            candidate.cells[key].outcome in _COMPARED_WITH for key in shared
        ):
            best, most = candidate, len(shared)
        if most == len(run.cells):
            break
    if best is None:
        return []
    used = {source.id for source in _sources(run, [best, *earlier]).values()} - {best.id}
    return [best, *(candidate for candidate in earlier if candidate.id in used)]


def _can_precede(earlier: RunSummary, run: RunSummary) -> bool:
    # A proof plays old code on purpose, and a shrink plays parts of a golden.
    if earlier.purpose or run.purpose or earlier.status == RUNNING:
        return False
    if earlier.setup and run.setup and earlier.setup.is_spoken != run.setup.is_spoken:
        return False
    is_same_agent = (earlier.agent, earlier.env) == (run.agent, run.env)
    return is_same_agent and earlier.started_at < run.started_at


def stored_runs_before(store: Store, run: Run) -> list[Run]:
    """`runs_before`, whole."""
    chosen = runs_before(RunSummary.of(run), _tests_before(store, run))
    return [whole for summary in chosen if (whole := run_by_id(store, summary.id))]


def _tests_before(store: Store, run: Run | RunSummary) -> list[RunSummary]:
    return list_summaries(store, run.env, run.agent, only_tests=True, before=run.started_at)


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
    """Once too many of its plays have broken, a check that failed in one has failed."""
    counted = _MEASURED if cell and cell.repeats.has_broken else (Outcome.HELD,)
    plays = [play for play in cell.plays if play.outcome in counted] if cell else []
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
    """1 when something got worse; else 2 unless the later run measured all that it had."""
    # A flaky golden that now always breaks has no check that is newly broken.
    has_fallen = any(
        change.is_beyond_chance and change.difference and change.difference.has_fallen
        for change in diff.of_kind(diffs.STILL_BROKEN)
    )
    if has_fallen or any(check.now == Outcome.BROKEN for check in moved_checks(diff)):
        return 1
    outcomes = set(diff.after.tally)
    return 0 if diff.after.status == DONE and outcomes and outcomes <= set(_MEASURED) else 2


def sides_of(diff: RunDiff, change: Change) -> tuple[Side, Side]:
    return (
        played_side("Before", change.before_run, change.before),
        played_side("After", diff.after, change.after),
    )


def played_side(title: str, run: Run, cell: Cell | None) -> Side:
    play = cell.play_to_show if cell else None
    case_id = run.setup.cases.get(cell.golden) if run.setup and cell else None
    if play and play.call:
        return Side(title, play.call, run.env, cell, case_id=case_id)
    why = "It has no finished call in this run." if cell else "This run did not have it."
    return Side(title, None, run.env, cell, why_unread=why, case_id=case_id)


def cell_sides(store: Store, places: Sequence[CellPlace]) -> list[Side]:
    """Each is titled by what tells it from the other: its golden, its model or its run."""
    run_ids, _, models = (set(column) for column in zip(*places, strict=True))
    sides = []
    for run_id, golden, model in places:
        if (run := run_by_id(store, run_id)) is None:
            raise Problem(f"The run {run_id} is no longer here. Mark another cell.")
        # An erased case's cell has lost its name.
        name = golden if (cell := run.cells.get((golden, model))) else "No such cell"
        title = [name, *[model] * (len(models) > 1), *[run_id] * (len(run_ids) > 1)]
        sides.append(played_side(" · ".join(title), run, cell))
    return sides


def simulation_side(call_id: str, env: str, persona: str) -> Side:
    return Side(f"{persona} · {call_id[:13]}…", call_id, env)


def original_side(case: Case) -> Side:
    why = None if case.source_call else "A person wrote this case, so it has no call."
    return Side("Original call", case.source_call, case.source_env, why_unread=why, case_id=case.id)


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
