"""What a proof's plays add up to. Its answers depend on nothing but them and its options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay, Rate
from pinecall_tui.models.proofs.rule import NO, UNKNOWN, YES, Blame, Pairs, is_fixed
from pinecall_tui.models.proofs.trial import Suspect, Trial

# A yes needs this many measured plays after for each that after lost beyond what before lost.
_MEASURED_FOR_EACH_LOST = 5


class Stage(StrEnum):
    STARTING = "Starting both sides"
    CASES = "Playing the cases"
    OTHERS = "Playing the other goldens"
    SUSPECTS = "Replaying the checks that broke"
    DONE = "Done"


@dataclass(frozen=True, kw_only=True)
class ProofEvidence:
    cases: tuple[Trial, ...]
    # The nightly and the project's goldens.
    others: tuple[Trial, ...] = ()
    # The group's cases that are in neither, such as the dismissed. This proof never plays them.
    left_out: tuple[Trial, ...] = ()
    # The most plays of the cases on each side, in one asking.
    max_plays: int
    # The share of the cases' plays after that must hold.
    min_held: float = 1.0
    # How often each of the others is played after.
    repeat: int = 1
    # How many other changes these cases were played on, against the same before.
    other_tries: int = 0
    stage: Stage = Stage.STARTING
    # Why this asking ended before it knew and before its cap, as a sentence.
    interruption: str | None = None

    def with_plays(self, by_digest: Mapping[str, Sequence[ProofPlay]]) -> Self:
        """Each of these is a golden's every play."""

        def updated(trials: tuple[Trial, ...]) -> tuple[Trial, ...]:
            return tuple(
                replace(trial, plays=tuple(by_digest[trial.digest]))
                if trial.digest in by_digest
                else trial
                for trial in trials
            )

        cases, others, left_out = map(updated, (self.cases, self.others, self.left_out))
        return replace(self, cases=cases, others=others, left_out=left_out)

    @cached_property
    def distinct_cases(self) -> list[Trial]:
        """Cases with the same content share their plays, which must count once."""
        return list({trial.digest: trial for trial in self.cases}.values())

    @cached_property
    def trials(self) -> dict[str, Trial]:
        """By digest."""
        return {trial.digest: trial for trial in (*self.cases, *self.others)}

    @property
    def plays(self) -> list[ProofPlay]:
        return [play for trial in self.trials.values() for play in trial.plays]

    def rate(self, side: str, cases: Sequence[Trial] | None = None) -> Rate:
        """How often the fault showed, in all the cases or in these."""
        distinct = {trial.digest: trial for trial in (self.cases if cases is None else cases)}
        rates = [trial.rate(side) for trial in distinct.values()]
        return Rate(sum(rate.broken for rate in rates), sum(rate.measured for rate in rates))

    @cached_property
    def pairs(self) -> Pairs:
        """Picking a group's lucky cases buys nothing: what the rest lost still counts."""
        every = (trial.series for trial in self.distinct_cases)
        pairs = Pairs.of(
            pair for series in every for pair in zip(series.before, series.after, strict=False)
        )
        rest = (trial.series.pairs for trial in self.distinct_left_out)
        return replace(pairs, against=pairs.against + sum(of.losses + of.against for of in rest))

    @cached_property
    def distinct_left_out(self) -> list[Trial]:
        by_digest = {trial.digest: trial for trial in self.left_out}
        return [trial for digest, trial in by_digest.items() if digest not in self.trials]

    def unmeasured(self, side: str) -> int:
        return sum(trial.unmeasured(side) for trial in self.distinct_cases)

    @cached_property
    def owed_for_unmeasured(self) -> int:
        """A change that turns the fault into timeouts has not fixed it."""
        lost = self.unmeasured(AFTER) - self.unmeasured(BEFORE)
        return max(_MEASURED_FOR_EACH_LOST * lost - self.rate(AFTER).measured, 0)

    @cached_property
    def pairs_owed(self) -> int:
        owed = sum(trial.series.pairs_owed for trial in self.distinct_cases)
        return max(owed, self.owed_for_unmeasured)

    @cached_property
    def counted_pairs(self) -> Pairs:
        """A play after with no partner is a tie: it is no evidence, but its break still counts."""
        alone = Rate.of(
            held for trial in self.distinct_cases for held in trial.series.unpaired_after
        )
        total, both_broke = self.pairs.total + alone.measured, self.pairs.both_broke + alone.broken
        return replace(self.pairs, total=total, both_broke=both_broke)

    @cached_property
    def is_fixed(self) -> str:
        # Not what this asking has left: a new asking would then reopen every close no.
        plays_left = max(self.max_plays - self.counted_pairs.total, 0)
        return is_fixed(
            self.counted_pairs,
            min_held=self.min_held,
            unplayed=self.pairs_owed,
            plays_left=plays_left,
        )

    @cached_property
    def suspects(self) -> list[Suspect]:
        found = [(trial, check) for trial in self.distinct_cases for check in trial.other_faults]
        found += [(trial, check) for trial in self.others for check in trial.broken_checks]
        return [
            Suspect(trial, check, trial.broken_checks[check].blame_among(len(found)))
            for trial, check in found
        ]

    def blamed(self, kind: Blame) -> list[Suspect]:
        return [suspect for suspect in self.suspects if suspect.blame == kind]

    @cached_property
    def unchecked(self) -> dict[str, int]:
        """By digest, how many more plays after it needs in which its every check is made."""
        needs = [(trial, 1) for trial in self.cases]
        needs += [(trial, self.repeat) for trial in self.others]
        return {
            trial.digest: times - trial.times_checked
            for trial, times in needs
            if trial.times_checked < times
        }

    @property
    def has_broken_others(self) -> str:
        if self.blamed(Blame.REGRESSION):
            return YES
        return UNKNOWN if self.unchecked or self.blamed(Blame.UNSETTLED) else NO

    @property
    def exit_code(self) -> int:
        if self.is_fixed == NO or self.has_broken_others == YES:
            return 1
        return 0 if (self.is_fixed, self.has_broken_others) == (YES, NO) else 2
