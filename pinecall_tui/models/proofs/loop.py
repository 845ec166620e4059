"""Playing until a proof knows, and no longer. `prove` and the simulation both run this loop."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from pinecall_tui.models.proofs.evidence import ProofEvidence, Stage
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, Series
from pinecall_tui.models.proofs.rule import (
    UNKNOWN,
    Blame,
    always_broke,
    next_pairs,
    next_suspect_pairs,
)

_MOST_UNMEASURED_BATCHES = 2

P = TypeVar("P", bound=ProofEvidence)
# On one side, it plays each golden, by digest, that many times, and returns the proof with them.
Player = Callable[[P, str, Mapping[str, int]], P]


@dataclass(frozen=True)
class _Goal:
    """More pairs of one golden: on one suspect check, or else on what is being proven."""

    digest: str
    pairs: int
    check: str | None = None

    def series_in(self, proof: ProofEvidence) -> Series:
        trial = proof.trials[self.digest]
        return trial.broken_checks.get(self.check, Series()) if self.check else trial.series


def play_until_known(proof: P, play: Player[P]) -> P:
    """One asking. `proof` has the plays of every earlier one."""
    # By digest: the pairs or plays that this asking has spent, measured or not.
    spent = Counter[str]()
    unmeasured_batches = 0
    while proof.exit_code == 2:
        measured = _measured(proof)
        proof, asked = _play_batch(proof, spent, play)
        if not asked:
            break
        spent.update(asked)
        unmeasured_batches = unmeasured_batches + 1 if _measured(proof) == measured else 0
        if unmeasured_batches == _MOST_UNMEASURED_BATCHES:
            proof = replace(proof, interruption=_why_unmeasured(proof, asked))
            break
    return replace(proof, stage=Stage.DONE)


def _play_batch(proof: P, spent: Counter[str], play: Player[P]) -> tuple[P, dict[str, int]]:
    """With what it spent, which is nothing once the caps are reached."""
    left = proof.max_plays - sum(spent[trial.digest] for trial in proof.distinct_cases)
    if proof.is_fixed == UNKNOWN:
        return _play_pairs(replace(proof, stage=Stage.CASES), _case_goals(proof, left), play)
    unchecked = _within_cap(proof, proof.unchecked, left)
    # The suspects share one error rate, so all are found before any is blamed. But a golden that
    # cannot be measured does not keep them waiting.
    has_tried_all = all(spent[digest] for digest in unchecked)
    if has_tried_all and (goals := _suspect_goals(proof, spent, left)):
        return _play_pairs(replace(proof, stage=Stage.SUSPECTS), goals, play)
    return _play_side(replace(proof, stage=Stage.OTHERS), AFTER, unchecked, play), unchecked


def _case_goals(proof: ProofEvidence, left: int) -> list[_Goal]:
    """What is owed comes first, and then the cases take turns."""
    size = next_pairs(
        proof.counted_pairs, min_held=proof.min_held, unplayed=proof.pairs_owed, plays_left=left
    )
    series, more = {trial.digest: trial.series for trial in proof.distinct_cases}, Counter[str]()

    def turn(digest: str) -> tuple[bool, int]:
        return more[digest] >= series[digest].pairs_owed, series[digest].paired + more[digest]

    for _ in range(size):
        more[min(series, key=turn)] += 1
    return [_Goal(digest, pairs) for digest, pairs in more.items()]


def _suspect_goals(proof: ProofEvidence, spent: Counter[str], left: int) -> list[_Goal]:
    goals = []
    for suspect in proof.blamed(Blame.UNSETTLED):
        digest = suspect.trial.digest
        pairs = next_suspect_pairs(suspect.series.pairs, len(proof.suspects), spent[digest])
        goals.append(_Goal(digest, pairs, suspect.check))
    allowed = _within_cap(proof, _most_by_golden([(goal, goal.pairs) for goal in goals]), left)
    return [
        replace(goal, pairs=min(goal.pairs, allowed[goal.digest]))
        for goal in goals
        if goal.pairs and goal.digest in allowed
    ]


def _within_cap(proof: ProofEvidence, wanted: Mapping[str, int], left: int) -> dict[str, int]:
    """The cap is on the cases, whatever they are played for."""
    allowed = dict(wanted)
    for trial in proof.distinct_cases:
        if trial.digest in allowed:
            allowed[trial.digest] = min(allowed[trial.digest], left)
            left -= allowed[trial.digest]
    return {digest: times for digest, times in allowed.items() if times}


def _play_pairs(proof: P, goals: list[_Goal], play: Player[P]) -> tuple[P, dict[str, int]]:
    """Before comes first, and after is played only where it has a partner and can matter."""
    totals = {goal: goal.series_in(proof).paired + goal.pairs for goal in goals}
    lacking = [(goal, totals[goal] - len(goal.series_in(proof).before)) for goal in goals]
    proof = _play_side(proof, BEFORE, _most_by_golden(lacking), play)
    lacking = [(goal, _lacking_after(proof, goal, totals[goal])) for goal in goals]
    proof = _play_side(proof, AFTER, _most_by_golden(lacking), play)
    return proof, _most_by_golden([(goal, goal.pairs) for goal in goals])


def _lacking_after(proof: ProofEvidence, goal: _Goal, total: int) -> int:
    series = goal.series_in(proof)
    lacking = min(total, len(series.before)) - len(series.after)
    if not (goal.check and always_broke(series.before)):
        return lacking
    # The suspect is cleared, but a case's plays before still need their partners.
    own = (trial for trial in proof.distinct_cases if trial.digest == goal.digest)
    return min(lacking, sum(trial.series.pairs_owed for trial in own))


def _play_side(proof: P, side: str, times: Mapping[str, int], play: Player[P]) -> P:
    return play(proof, side, times) if times else proof


def _most_by_golden(wanted: list[tuple[_Goal, int]]) -> dict[str, int]:
    """One play serves all of a golden's checks."""
    most: dict[str, int] = {}
    for goal, times in wanted:
        if times > most.get(goal.digest, 0):
            most[goal.digest] = times
    return most


def _measured(proof: ProofEvidence) -> tuple[int, ...]:
    """It changes with every batch that told us something."""
    suspect_pairs = sum(suspect.series.pairs.total for suspect in proof.suspects)
    unsettled = len(proof.blamed(Blame.UNSETTLED))
    return proof.pairs.total, suspect_pairs, unsettled, sum(proof.unchecked.values())


def _why_unmeasured(proof: ProofEvidence, asked: Mapping[str, int]) -> str:
    trials = (proof.trials[digest] for digest in asked)
    causes = (f" {trial.name}: {why}." for trial in trials if (why := trial.why_unmeasured))
    return f"It stopped, since two batches in a row could not be measured.{next(causes, '')}"
