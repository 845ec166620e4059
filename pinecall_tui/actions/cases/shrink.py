"""Cutting a case to the fewest turns that still break its judge, and saving that as a golden."""

import itertools
import threading
import uuid
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pinecall_tui import gateway
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.find import source_call
from pinecall_tui.actions.runs.play import Plan, RunInTheWay, StoppedFollowing, play
from pinecall_tui.actions.runs.preflight import check_goldens
from pinecall_tui.actions.runs.suite import Playable, of_case, project_goldens
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.cases import cuts
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.long_calls import turn_seqs
from pinecall_tui.models.cases.shrink_rule import DEFAULT_MAX_PLAYS, Cut, Search, more_whole_plays
from pinecall_tui.models.cases.shrinking import Ending, Shrinking
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.outcome import SETTLED
from pinecall_tui.models.runs.plays import Play
from pinecall_tui.models.runs.run import SHRINK, ProofTag, Run, cut_name
from pinecall_tui.project.goldens import WouldOverwrite, write_golden
from pinecall_tui.project.layout import safe_file_name

# More than this many plays in a row without a result is an outage, and not the fault of one cut.
_MOST_UNMEASURED = 4


def shrink_case(
    pool: AgentPool,
    case: Case,
    *,
    max_plays: int = DEFAULT_MAX_PLAYS,
    on_progress: Callable[[Shrinking], object] = lambda shrinking: None,
    stop: threading.Event | None = None,
) -> Shrinking:
    """Blocks, in the sandbox. A Problem is raised only when nothing was played.

    After `stop`, Ctrl+C or an error, the shortest cut so far is saved all the same.
    """
    session = pool.session.pinned_to(SANDBOX)
    whole = of_case(session, case)
    if whole.checks_nothing:
        raise Problem(
            f"{case.name} checks nothing, so it cannot break. Pull it, give the file an expect, "
            "and add that as a case."
        )
    # Read first, so that a bad file is named before anything is spent.
    filed = {file.name: file.path for file in project_goldens(session.project, case.agent)}
    cases = gateway.cases.list_cases(session.gateway, agent=case.agent).cases
    process = pool.process_for(case.agent, SANDBOX)
    tag = ProofTag(uuid.uuid4().hex, case.id, case.name)
    plan = Plan(case.agent, [whole], process, purpose=SHRINK, proof=tag)
    shrinker = _Shrinker(
        session, plan, Shrinking(case, max_plays, whole.golden), on_progress, stop or pool.closed
    )
    shrinker.warn(pool.not_yours_warning(case.agent, process))
    for warning in check_goldens(session, case.agent, [whole]):
        shrinker.warn(warning)
    with pool.using(process):
        result = shrinker.run()
    try:
        return _saved(session, result, filed, {other.name for other in cases})
    except Problem as problem:
        return replace(result, ending=Ending.ERROR, cause=f"It was not saved. {problem}")


def _saved(
    session: Session, result: Shrinking, filed: dict[str, Path], case_names: set[str]
) -> Shrinking:
    """Under a name that no case has: a file would be played in that case's place."""
    if result.golden is None:
        return result
    folder, case = session.project.goldens_folder(result.case.agent), result.case
    number = 0
    while True:
        number += 1
        suffix = "-shrunk" if number == 1 else f"-shrunk-{number}"
        name, path = case.name + suffix, folder / f"{safe_file_name(case.name)}{suffix}.json"
        if name not in case_names and filed.get(name, path) == path:
            with suppress(WouldOverwrite):
                write_golden(path, golden := result.golden | {"name": name}, overwrite=False)
                return replace(result, golden=golden, path=path)


class _SourceCall:
    """What the case's own call adds, where this key can read it."""

    def __init__(self, session: Session, case: Case) -> None:
        self._client = session.gateway.in_env(case.source_env)
        self._turns = case.golden.get("turns") or []
        self._call = source_call(session, case, offline=False)
        seqs = turn_seqs(self._call) if self._call else []
        self._seqs = seqs if len(seqs) == len(self._turns) else []
        self._states: dict[int, Json | None] = {0: None}

    def cited_turns(self, judge: str) -> Cut:
        """Those that the judge cited, or whose answer it cited."""
        cited = self._call.cited([judge]) if self._call else frozenset()
        return tuple(sorted({bisect_right(self._seqs, seq) - 1 for seq in cited} - {-1}))

    def state_before(self, turn: int) -> Json | None:
        """The agent's, just before that turn. None stands for the case's own opening state."""
        if self._call and self._seqs and turn not in self._states:
            from_seq = self._seqs[turn] - 1
            later = gateway.calls.golden_of_call(self._client, self._call.id, None, from_seq)
            is_same_call = later["turns"] == self._turns[turn:]
            self._states[turn] = (later.get("state") or {}) if is_same_call else None
        return self._states.get(turn)


class _Shrinker:
    def __init__(
        self,
        session: Session,
        plan: Plan,
        start: Shrinking,
        on_progress: Callable[[Shrinking], object],
        stop: threading.Event,
    ) -> None:
        self._session, self._plan, self._now = session, plan, start
        self._on_progress, self._stop = on_progress, stop
        self._case, self._whole = start.case, plan.suite[0]
        self._source = _SourceCall(session, start.case)
        self._finished: list[Play] = []
        self._numbers = itertools.count(1)

    def warn(self, warning: str | None) -> None:
        if warning and warning not in self._now.warnings:
            self._report(warnings=(*self._now.warnings, warning))

    def run(self) -> Shrinking:
        try:
            ending, cause = self._search(target) if (target := self._reproduce()) else self._why()
        except (StoppedFollowing, KeyboardInterrupt):
            ending, cause = Ending.STOPPED, ""
        except Problem as problem:
            if not self._finished:
                raise
            ending, cause = Ending.ERROR, str(problem)
        now = replace(self._now, ending=ending, cause=cause, stage="")
        if not now.kept or (ending != Ending.MINIMAL and len(now.kept) == len(now.turns)):
            return now
        return replace(now, golden=self._golden_of(now.kept, self._case.name))

    def _reproduce(self) -> cuts.Target | None:
        while repeat := more_whole_plays(len(self._finished), self._now.max_plays):
            self._play("Playing the whole case", [self._whole], repeat)
            broken = cuts.broken_checks(self._finished)
            if target := cuts.target_among(broken, self._case.judges):
                return target
            if broken and not self._case.judges:
                break
        return None

    def _why(self) -> tuple[Ending, str]:
        """When the whole case gave nothing to shrink towards."""
        judges, broken = self._case.judges, cuts.broken_checks(self._finished)
        if broken and not judges:
            return Ending.ERROR, (
                f"It broke only on {listed(broken)}, which would not tell a cut that has the fault "
                "from one that lost its context. Pull the case, and shorten the file by hand."
            )
        if not (measured := sum(map(_is_measured, self._finished))):
            return Ending.ERROR, _unmeasured(self._finished[-1])
        other = f" It broke on {listed(broken)} instead." if broken else ""
        return Ending.NOT_BROKEN, (
            f"It did not break {listed(judges, 'or') or 'any check'} in {count(measured, 'play')} "
            f"on {self._plan.process.words}.{other} Shrink a case before you fix its fault."
        )

    def _search(self, target: cuts.Target) -> tuple[Ending, str]:
        golden, whole = self._whole.golden, tuple(range(len(self._now.turns)))
        played = {whole: list(self._finished)}
        search = Search(
            len(whole),
            [target.result_of(finished, whole) for finished in self._finished],
            max_plays=self._now.max_plays,
            required=target.required(golden),
            cited=self._source.cited_turns(target.metric),
            is_playable=lambda cut: cuts.is_playable(golden, cut),
        )
        while True:
            best = search.best
            reasons = (target.why_broken(finished, best) for finished in played[best])
            reason = next(filter(None, reasons), "")
            self._report(judge=target.metric, reason=reason, kept=best, tally=search.tally(best))
            if not (batch := search.next_batch()):
                return Ending.MINIMAL if search.is_minimal else Ending.CAP, ""
            names = (cut_name(self._case.name, next(self._numbers)) for _ in batch)
            suite = [Playable(self._golden_of(*pair)) for pair in zip(batch, names, strict=True)]
            sizes = listed([str(size) for size in sorted({len(cut) for cut in batch})])
            plays = self._play(f"Trying {sizes} of its {len(whole)} turns", suite)
            for cut, finished in zip(batch, plays, strict=True):
                played.setdefault(cut, []).append(finished)
                search.record(cut, target.result_of(finished, cut))

    def _golden_of(self, cut: Cut, name: str) -> Json:
        return cuts.cut_golden(self._whole.golden, cut, name, self._source.state_before(cut[0]))

    def _play(self, stage: str, suite: Sequence[Playable], repeat: int = 1) -> list[Play]:
        """One run. It gives a play for each golden and repeat, in order, or raises."""
        if self._stop.is_set():
            raise StoppedFollowing("Stopped.")
        earlier = self._finished

        def follow(run: Run) -> None:
            self._finished = [*earlier, *_plays_of(run)]
            cost = sum(finished.cost_usd or 0.0 for finished in self._finished)
            self._report(stage=stage, plays=len(self._finished), cost_usd=cost)

        self._report(stage=stage)
        plan = replace(self._plan, suite=suite, repeat=repeat)
        try:
            run = play(self._session, plan, follow, self._stop, self.warn, self.warn)
        except RunInTheWay as other:
            self._report(stage=f"Waiting for {other.run_id} to end")
            plan = replace(plan, waits=True)
            run = play(self._session, plan, follow, self._stop, self.warn, self.warn)
        # Every cut plays on the settings that the whole case broke on, whatever is saved meanwhile.
        self._plan = replace(self._plan, version=(run.setup and run.setup.version) or None)
        if len(plays := _plays_of(run)) < len(suite) * repeat:
            raise Problem(f"{run.id} did not finish: {run.error or 'it left some calls unplayed'}")
        latest = self._finished[-_MOST_UNMEASURED - 1 :]
        if len(latest) > _MOST_UNMEASURED and not any(map(_is_measured, latest)):
            raise Problem(_unmeasured(latest[-1]))
        return plays

    def _report(self, **changes: Any) -> None:
        self._now = replace(self._now, **changes)
        self._on_progress(self._now)


def _plays_of(run: Run) -> list[Play]:
    return [finished for cell in run.cells.values() for finished in cell.plays]


def _is_measured(finished: Play) -> bool:
    return finished.outcome in SETTLED


def _unmeasured(finished: Play) -> str:
    return (
        f"Its plays are not being measured ({finished.outcome}: {finished.verdict.cause}). "
        "Shrink it again when that is fixed."
    )
