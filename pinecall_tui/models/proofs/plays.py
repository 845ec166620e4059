"""A proof's plays, check by check, and how the plays of its two sides make pairs."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import SETTLED, Outcome
from pinecall_tui.models.proofs.rule import Blame, Pairs, always_broke, blame
from pinecall_tui.models.runs.plays import CALL_METRIC, Play
from pinecall_tui.models.verdict import Check, decide

BEFORE, AFTER = "before", "after"
_STEP = re.compile(r"t\d+\.")


def golden_digest(golden: Json, judge_questions: Iterable[str] = ()) -> str:
    """Of what is played and checked. A new name does not make it another golden."""
    content = [{key: value for key, value in golden.items() if key != "name"}, [*judge_questions]]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class ProofPlay:
    side: str
    outcome: Outcome
    # None for a check with no verdict. One that an earlier step kept from being made is left out.
    checks: Mapping[str, bool | None] = field(default_factory=dict)
    run: str | None = None
    call: str | None = None
    cost_usd: float | None = None
    # Why it did not hold.
    reasons: tuple[str, ...] = ()

    @classmethod
    def of(cls, side: str, run: str, play: Play) -> "ProofPlay":
        return cls(side, play.outcome, _checks_of(play), run, play.call, play.cost_usd)

    @property
    def is_measured(self) -> bool:
        return self.outcome in SETTLED

    @property
    def was_made(self) -> bool:
        return self.outcome != Outcome.NOT_PLAYED

    @property
    def has_crashed(self) -> bool:
        return self.checks.get(CALL_METRIC) is False

    @property
    def is_fully_checked(self) -> bool:
        return self.is_measured and (self.has_crashed or None not in self.checks.values())

    @property
    def broken_checks(self) -> list[str]:
        if self.outcome != Outcome.BROKEN:
            return []
        broken = [check for check, passed in self.checks.items() if passed is False]
        return [CALL_METRIC] if self.has_crashed else broken

    def held(self, checks: Collection[str] = ()) -> bool | None:
        """On these checks, or with none on all. None when they were not measured."""
        if not self.is_measured:
            return None
        if self.outcome == Outcome.HELD or self.has_crashed or not checks:
            return self.outcome == Outcome.HELD
        results = [self.checks.get(check, check == CALL_METRIC) for check in checks]
        return False if False in results else None if None in results else True

    @property
    def wire(self) -> Json:
        return {"outcome": self.outcome, "run": self.run, "call": self.call}


def _checks_of(play: Play) -> dict[str, bool | None]:
    checks = {score.metric: score.passed for score in play.scores}
    if play.outcome != Outcome.BROKEN:
        return checks
    was_cut_short = any(_STEP.match(name) and not passed for name, passed in checks.items())
    if play.asked and not was_cut_short:
        checks = dict.fromkeys(play.asked.metrics) | checks
    # One failure is enough for "broken", but the checks that passed beside it need evidence too.
    log = play.evidence.log if play.evidence else None
    turns = play.asked.caller_turns if play.asked and not was_cut_short else 0
    is_sound = decide([Check(CALL_METRIC, passed=True)], log).outcome == Outcome.HELD
    if is_sound and log and log.answered_turns >= turns and not play.tool_failures:
        return checks
    return {name: False if passed is False else None for name, passed in checks.items()}


@dataclass(frozen=True)
class Series:
    """Whether each play held. The nth before and the nth after make a pair.

    So a play that waits for its partner is never dropped, wherever a proof was stopped.
    """

    before: tuple[bool, ...] = ()
    # None for a case's call that was made and could not be measured. It uses up its partner.
    after: tuple[bool | None, ...] = ()

    @property
    def paired(self) -> int:
        return min(len(self.before), len(self.after))

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(zip(self.before, self.after, strict=False))

    def blame_among(self, suspects: int) -> Blame:
        if always_broke(self.before):
            return Blame.FLAKY if any(self.after) else Blame.ALREADY_BROKEN
        return blame(self.pairs, suspects)

    @property
    def unpaired_after(self) -> tuple[bool, ...]:
        return tuple(held for held in self.after[len(self.before) :] if held is not None)

    @property
    def pairs_owed(self) -> int:
        """A first pair, and a partner for each play whose pair could count against the change."""
        last_break = max((at + 1 for at, held in enumerate(self.after) if not held), default=0)
        return max(max(len(self.before), last_break) - self.paired, int(not self.pairs.total))


@dataclass(frozen=True)
class Rate:
    broken: int
    measured: int

    @classmethod
    def of(cls, results: Iterable[bool]) -> "Rate":
        results = list(results)
        return cls(results.count(False), len(results))

    @property
    def held(self) -> int:
        return self.measured - self.broken

    def __str__(self) -> str:
        return f"{self.broken} of {self.measured}"

    @property
    def wire(self) -> Json:
        rate = self.broken / self.measured if self.measured else None
        return {"measured": self.measured, "held": self.held, "broken": self.broken, "rate": rate}
