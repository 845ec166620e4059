"""The real loop of a proof, with dice in place of the gateway."""

import random
import statistics
from dataclasses import dataclass

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.evidence import ProofEvidence
from pinecall_tui.models.proofs.loop import play_until_known
from pinecall_tui.models.proofs.plays import BEFORE, ProofPlay
from pinecall_tui.models.proofs.rule import YES, default_max_plays
from pinecall_tui.models.proofs.trial import Trial

JUDGE = "grounded"
SURE_FIX = (1, 0)


def play_of(side, **checks):
    outcome = Outcome.BROKEN if False in checks.values() else Outcome.HELD
    return ProofPlay(side, outcome, checks)


def player(draw):
    """`draw(digest, side)` gives one play."""

    def play(proof, side, times):
        return proof.with_plays(
            {
                digest: (*proof.trials[digest].plays, *(draw(digest, side) for _ in range(number)))
                for digest, number in times.items()
            }
        )

    return play


def unplayed(cases=1, others=0, **options):
    return ProofEvidence(
        cases=tuple(Trial(f"case-{n}", f"case-{n}", judge_checks=(JUDGE,)) for n in range(cases)),
        others=tuple(Trial(f"golden-{n}", f"golden-{n}") for n in range(others)),
        **{"max_plays": default_max_plays(cases)} | options,
    )


@dataclass(frozen=True)
class Tally:
    """Shares of the proofs, and the pairs of the cases that they took."""

    proven: float
    refuted: float
    blamed: float
    undecided: float
    median_pairs: float
    most_pairs: int


def simulate(fault, others=(), *, proofs, seed=1, cases=1, askings=1, hides=False, **options):
    """`fault`, and each of `others`, is the share of plays that break before and after.

    With `hides`, a play after that would have broken times out instead.
    """
    dice = random.Random(seed)
    start = unplayed(cases, len(others), **options)
    rates = dict(zip(start.trials, [*[fault] * cases, *others], strict=True))

    def draw(digest, side):
        held = dice.random() >= rates[digest][side != BEFORE]
        if hides and side != BEFORE and not held:
            return ProofPlay(side, Outcome.OUTAGE)
        return play_of(side, **{JUDGE: held})

    ended = []
    for _ in range(proofs):
        proof = start
        for _ in range(askings):
            proof = play_until_known(proof, player(draw))
        ended.append((proof.exit_code, proof.has_broken_others == YES, proof.pairs.total))
    codes, blamed, pairs = zip(*ended, strict=True)
    proven, refuted, undecided = (codes.count(code) / proofs for code in (0, 1, 2))
    return Tally(
        proven, refuted, sum(blamed) / proofs, undecided, statistics.median(pairs), max(pairs)
    )
