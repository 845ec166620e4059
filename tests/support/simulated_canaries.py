"""Canaries played with dice, and decided by the code that decides a real one."""

import math
import random
import statistics
from dataclasses import dataclass

from pinecall_tui.models.ship.counts import Period, tallies_in
from pinecall_tui.models.ship.notes import BETTER, NOT_KNOWN, WORSE
from pinecall_tui.models.ship.verdict import Comparison

SIDES = ("before", "after")


@dataclass(frozen=True)
class Tally:
    better: float
    worse: float
    # To a verdict, on both sides together. A canary that reached none counts as endless.
    median_calls: float
    # Nine canaries in ten needed no more.
    most_calls: float


def drift_reply(counts, answers=None):
    """`counts` is by judge `((held, judged), (held, judged))`: the control, then the candidate."""
    judges = [
        {"name": judge, "criteria_changed": False}
        | {
            side: {"held": held, "judged": judged} if judged else None
            for side, (held, judged) in zip(SIDES, sides, strict=True)
        }
        for judge, sides in counts.items()
    ]
    timings = ({"turns": turns, "median_s": 1, "p95_s": 1} for turns in answers or ())
    stage = {"stage": "llm", "model": "m"} | dict(zip(SIDES, timings, strict=False))
    return {"judges": judges, "stages": [stage] if answers else []}


def simulate(rates, *, canaries, seed=1, **options):
    """`rates` has each judge's held rate, `(control, candidate)`. The first is the group's.

    A third number is the share of the calls that the judge applies to.
    """
    dice = random.Random(seed)
    ends = [_play(dice, rates, **options) for _ in range(canaries)]
    better, worse = (sum(end == v for end, _ in ends) / canaries for v in (BETTER, WORSE))
    calls = sorted(calls for _, calls in ends)
    return Tally(better, worse, statistics.median(calls), calls[math.ceil(0.9 * canaries) - 1])


def _play(dice, rates, *, share=10, calls=2000, every=10, has_group=True, then=None, down=0):
    """`then` is a new share, and a rise in both sides' rates, from halfway on.

    On the share `down` of the candidate's calls the model never answers, and every judge holds.
    """
    counts = {f"judge-{number}": [[0, 0], [0, 0]] for number in range(len(rates))}
    answers, periods, rise = [0, 0], [], 0
    for call in range(1, calls + 1):
        side = dice.random() * 100 < share
        is_down = side and dice.random() < down
        answers[side] += 0 if is_down else dice.randint(1, 5)
        for sides, rate in zip(counts.values(), rates, strict=True):
            if rate[2:] and dice.random() >= rate[2]:
                continue
            sides[side][0] += is_down or dice.random() < rate[side] + rise
            sides[side][1] += 1
        if call % every:
            continue
        reply = drift_reply(counts, answers)
        now = Period(share, tallies_in(reply))
        target = "judge-0" if has_group else None
        verdict = Comparison.from_drift(reply, target, periods and [*periods, now]).verdict
        if verdict != NOT_KNOWN:
            return verdict, call
        if then and call == calls // 2:
            periods, (share, rise) = [now], then
    return NOT_KNOWN, float("inf")
