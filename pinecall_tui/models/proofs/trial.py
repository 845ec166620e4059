"""One case or golden in a proof, with all its plays on both sides."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import PENDING, Case, Group
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay, Rate, Series
from pinecall_tui.models.proofs.rule import Blame
from pinecall_tui.models.runs.plays import CALL_METRIC

CASES_DIAGNOSED = 5


@dataclass(frozen=True)
class Trial:
    name: str
    # `golden_digest`: its plays are kept under this.
    digest: str
    # None for a file.
    case_id: str | None = None
    # None too for a kept proof's case that is not in the cache.
    case: Case | None = None
    # In a group's proof, the checks that stand for its judge. Empty means all of them.
    judge_checks: tuple[str, ...] = ()
    # The group has a diagnosis, which was made without this case.
    is_unread: bool = False
    # Oldest first.
    plays: tuple[ProofPlay, ...] = ()

    def plays_on(self, side: str) -> list[ProofPlay]:
        return [play for play in self.plays if play.side == side]

    def held_in(self, play: ProofPlay) -> bool | None:
        """On what is being proven. A base that only crashes has not shown the fault."""
        held = play.held(self.judge_checks)
        if play.side == AFTER or held is not False:
            return held
        own = self.judge_checks or play.checks.keys() - {CALL_METRIC}
        return False if any(play.checks.get(check) is False for check in own) else None

    @cached_property
    def series(self) -> Series:
        """On what is being proven."""
        before = tuple(held for held in self._held_by_side[BEFORE] if held is not None)
        return Series(before, self._held_by_side[AFTER])

    @cached_property
    def _held_by_side(self) -> dict[str, tuple[bool | None, ...]]:
        return {
            side: tuple(self.held_in(play) for play in self.plays_on(side) if play.was_made)
            for side in (BEFORE, AFTER)
        }

    def unmeasured(self, side: str) -> int:
        """Calls that were made, and did not say whether the fault showed."""
        return self._held_by_side[side].count(None)

    @cached_property
    def broken_checks(self) -> dict[str, Series]:
        """Each check that broke after, without the plays after up to its first break.

        That break is why the check is looked at, so it cannot also be evidence against it.
        """
        before, after, found = self.plays_on(BEFORE), self.plays_on(AFTER), dict[str, Series]()
        for at, play in enumerate(after):
            for check in play.broken_checks:
                if check not in found:
                    fresh = after[at + 1 :]
                    found[check] = Series(_results(before, [check]), _results(fresh, [check]))
        return found

    @property
    def other_faults(self) -> list[str]:
        """What a group's case broke after, apart from the group's judge."""
        own = (*self.judge_checks, CALL_METRIC)
        return [check for check in self.broken_checks if self.judge_checks and check not in own]

    @cached_property
    def times_checked(self) -> int:
        return sum(play.is_fully_checked for play in self.plays_on(AFTER))

    def rate(self, side: str, checks: Collection[str] = ()) -> Rate:
        """On these checks, or else on what is being proven."""
        if checks:
            return Rate.of(_results(self.plays_on(side), checks))
        return Rate.of(held for held in self._held_by_side[side] if held is not None)

    def play_to_show(self, side: str, checks: Collection[str] = ()) -> ProofPlay | None:
        """The newest that broke, else that held, else any."""
        order = {False: 0, True: 1, None: 2}
        return min(
            reversed(self.plays_on(side)),
            key=lambda play: order[play.held(checks or self.judge_checks)],
            default=None,
        )

    @property
    def why_unmeasured(self) -> str | None:
        """Of its newest play that left a check unmade."""
        unmade = (
            play
            for play in reversed(self.plays)
            if not play.is_fully_checked or self.held_in(play) is None
        )
        if (play := next(unmade, None)) is None:
            return None
        outcome: str = Outcome.NO_VERDICT if play.is_measured else play.outcome
        if play.is_fully_checked:
            outcome = "the call before failed without showing the fault"
        return f"{outcome} ({'; '.join(play.reasons)})" if play.reasons else outcome

    @property
    def wire(self) -> Json:
        sides = {side: self._side_wire(side) for side in (BEFORE, AFTER)}
        return {"name": self.name, "case": self.case_id, **sides}

    def _side_wire(self, side: str) -> Json | None:
        plays = self.plays_on(side)
        broken = (play for play in reversed(plays) if play.outcome == Outcome.BROKEN)
        if (shown := next(broken, None) or self.play_to_show(side)) is None:
            return None
        is_flaky = {Outcome.HELD, Outcome.BROKEN} <= {play.outcome for play in plays}
        return shown.wire | {
            "outcome": Outcome.FLAKY if is_flaky else shown.outcome,
            "reasons": [*shown.reasons],
            **self.rate(side).wire,
            "plays": [play.wire for play in plays],
        }


def _results(plays: Sequence[ProofPlay], checks: Collection[str]) -> tuple[bool, ...]:
    return tuple(held for play in plays if (held := play.held(checks)) is not None)


@dataclass(frozen=True)
class Suspect:
    """A check that broke after the change, other than those being proven."""

    trial: Trial
    check: str
    blame: Blame

    @property
    def series(self) -> Series:
        return self.trial.broken_checks[self.check]

    def rate(self, side: str) -> Rate:
        return self.trial.rate(side, [self.check])

    @property
    def wire(self) -> Json:
        rates = {side: self.rate(side).wire for side in (BEFORE, AFTER)}
        return {"name": self.trial.name, "check": self.check, "blame": self.blame, **rates}


def checks_of_judge(golden: Json, judge: str) -> tuple[str, ...]:
    """The gateway writes a consent fault into a case as the tools that it forbids."""
    names = (judge, "not_tools") if judge == "consent" else (judge,)
    return tuple(metric for metric in Asked.of(golden).metrics if metric in names)


def unread_by_diagnosis(group: Group, members: Sequence[Case]) -> set[str]:
    """The ids of the cases that it was made without. `members` includes the dismissed.

    The gateway reads the first five that the group had: the waiting first, newest first. It does
    not record which, so a case that was decided after the diagnosis may be taken for unread.
    """
    if group.proposal is None:
        return set()
    diagnosed_at = group.wire.get("proposed_at") or float("inf")

    had = (case for case in members if case.group == group.id and case.created_at <= diagnosed_at)
    in_order = sorted(had, key=lambda case: (case.status != PENDING, -case.created_at, case.name))
    read = in_order[:CASES_DIAGNOSED]
    return {case.id for case in members} - {case.id for case in read}
