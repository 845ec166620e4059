"""A proof of a fix: was it reproduced, is it fixed, and did anything else break?"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from pinecall_tui.core.text import Json, count, dollars
from pinecall_tui.models.cases.case import PENDING, Case
from pinecall_tui.models.chance import BEYOND_CHANCE
from pinecall_tui.models.proofs import words as proof_words
from pinecall_tui.models.proofs.evidence import ProofEvidence, Stage
from pinecall_tui.models.proofs.plays import AFTER, BEFORE
from pinecall_tui.models.proofs.rule import NO, UNKNOWN, YES, Blame
from pinecall_tui.models.proofs.trial import Trial
from pinecall_tui.models.proofs.words import Answer, Controls
from pinecall_tui.models.runs.run import ProofTag

# What differs between the two sides.
IN_SETTINGS, IN_CODE, IN_BOTH, IN_NEITHER = "settings", "code", "both", "none"
_GROUNDS = {
    IN_SETTINGS: "the two sides have the same code and different settings",
    IN_CODE: "the two sides have different code and the same settings",
    IN_BOTH: "the two sides differ in both code and settings",
    IN_NEITHER: "the two sides have the same code and the same settings",
}


@dataclass(frozen=True)
class ProofSide:
    """Empty until the sides have started."""

    # Such as "the team's v3, on main at 1a2b3c4".
    words: str = ""
    # Of its code and its settings in effect.
    fingerprint: str = ""
    # Of the user's corner. None when that is empty.
    version: int | None = None
    app: str | None = None


@dataclass(frozen=True, kw_only=True)
class Proof(ProofEvidence):
    """All that is known at one moment, with the plays of earlier askings."""

    # A case's name or a group's id.
    subject: str
    # The case's or the group's id.
    subject_id: str
    agent: str
    # The group's, when a group is being proven.
    judge: str | None = None
    before: ProofSide = ProofSide()
    after: ProofSide = ProofSide()
    has_same_code: bool = True
    has_same_settings: bool = True
    # Why before cannot play the earlier code, as a clause. Empty when it can.
    why_no_base: str = ""
    # As the user chose them; None for the default.
    base: str | None = None
    before_version: int | None = None
    asked_at: float = 0.0
    # How many of `plays` were there before this asking.
    earlier_plays: int = 0
    # The side that is playing now, and by digest the plays that are still to come on it.
    playing_side: str | None = None
    playing: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    # Which side has changed since, as a sentence. Such a proof proves nothing.
    out_of_date: str | None = None
    # What its advice names. The app puts its keys here.
    controls: Controls = field(default_factory=Controls)

    def with_notes(self, *notes: str) -> "Proof":
        """Each is said once."""
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))

    def with_decided(self, cases: Sequence[Case]) -> "Proof":
        now = {case.id: case for case in cases}
        trials = (
            replace(trial, case=now.get(trial.case_id or "", trial.case)) for trial in self.cases
        )
        return replace(self, cases=tuple(trials))

    @property
    def id(self) -> str:
        """The same for every asking about one subject and the same two sides."""
        parts = (self.subject_id, self.before.fingerprint, self.after.fingerprint)
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    @property
    def label(self) -> str:
        return f"{self.judge} on {self.agent}" if self.judge else self.subject

    @property
    def tag(self) -> ProofTag:
        return ProofTag(self.id, self.subject_id, self.label)

    @property
    def is_running(self) -> bool:
        return self.stage != Stage.DONE

    @property
    def fix(self) -> str:
        if self.has_same_code:
            return IN_NEITHER if self.has_same_settings else IN_SETTINGS
        return IN_CODE if self.has_same_settings else IN_BOTH

    @property
    def grounds(self) -> str:
        return _GROUNDS[self.fix]

    @property
    def cost_usd(self) -> float | None:
        """The agent's own, as the gateway prices it. None when it priced no play."""
        costs = [play.cost_usd for play in self.plays if play.cost_usd is not None]
        return sum(costs) if costs else None

    @property
    def exit_code(self) -> int:
        return 2 if self.out_of_date else super().exit_code

    @property
    def is_proven(self) -> bool:
        return self.exit_code == 0

    @property
    def reproduced(self) -> Answer:
        return proof_words.reproduced(self)

    @property
    def fixed(self) -> Answer:
        return proof_words.fixed(self)

    @property
    def broke_others(self) -> Answer:
        return proof_words.broke_others(self)

    @property
    def limits(self) -> list[str]:
        return proof_words.limits(self, self.controls)

    def has_proven(self, trial: Trial) -> bool:
        """The fix is proven, and this case showed the fault before and holds whole after."""
        after = trial.rate(AFTER)
        has_held = after.measured > 0 and after.held / after.measured >= self.min_held
        showed = trial.rate(BEFORE).broken > 0
        return self.is_proven and showed and has_held and not trial.other_faults

    @property
    def proven_cases(self) -> list[Case]:
        return [trial.case for trial in self.cases if trial.case and self.has_proven(trial)]

    @property
    def cases_to_approve(self) -> list[Case]:
        return [case for case in self.proven_cases if case.status == PENDING]

    @property
    def next_step(self) -> str:
        if self.out_of_date:
            return f"{self.out_of_date} {self.controls.again}."
        if self.is_proven:
            return self._handing_over()
        if self.is_fixed == NO:
            return "Read why it still breaks, change the fix, and prove it again."
        if self.has_broken_others == YES:
            return "The fix broke checks that held before. Change it, and prove it again."
        if self.fix == IN_NEITHER:
            return proof_words.why_no_change(self.controls, self.why_no_base)
        return proof_words.how_to_continue(self, self.controls, self.why_no_base)

    def _handing_over(self) -> str:
        steps = ["approve the proven cases"] * bool(self.cases_to_approve)
        steps += ["merge the fix"] * (not self.has_same_code)
        steps += ["hand the setting to the team"] * (not self.has_same_settings)
        return f"{', then '.join(steps).capitalize()}."

    @property
    def plan_words(self) -> str:
        """What it may spend."""
        others = f", then {count(len(self.others), 'other golden')}" * bool(self.others)
        return (
            f"Playing {count(len(self.cases), 'case')} up to {count(self.max_plays, 'time')} on "
            f"each side{others}. A check that breaks is replayed on both sides."
        )

    @property
    def progress_words(self) -> str:
        """The stage, the running count and the cost so far."""
        if self.stage == Stage.STARTING:
            return self.stage
        side = f" {self.playing_side}" if self.playing_side else ""
        rates = f"broke {self.rate(BEFORE)} before, {self.rate(AFTER)} after"
        return f"{self.stage}{side}: {rates}; {self.cost_words}"

    @property
    def cost_words(self) -> str:
        cost = "" if self.cost_usd is None else f", {dollars(self.cost_usd)}"
        return f"{count(len(self.plays), 'play')}{cost}"

    @property
    def wire(self) -> Json:
        regressed = {suspect.trial.digest for suspect in self.blamed(Blame.REGRESSION)}
        return {
            "subject": self.subject,
            "agent": self.agent,
            "proven": self.is_proven,
            "exit_code": self.exit_code,
            "reproduced": self.reproduced.wire,
            "fixed": self.fixed.wire,
            "broke_others": self.broke_others.wire,
            "fix": self.fix,
            "grounds": self.grounds,
            "before_version": None if self.has_same_settings else self.before.version or 0,
            "after_version": self.after.version or 0,
            "app": self.after.app,
            "sides": {BEFORE: self.before.words, AFTER: self.after.words},
            **self._counts_wire,
            "cases": [
                trial.wire
                | {
                    "proven": self.has_proven(trial),
                    "other_faults": trial.other_faults,
                    "unread": trial.is_unread,
                }
                for trial in self.cases
            ],
            "others": [
                trial.wire | {"regression": trial.digest in regressed} for trial in self.others
            ],
            "suspects": [suspect.wire for suspect in self.suspects],
            "flaky": list(dict.fromkeys(flaky.trial.name for flaky in self.blamed(Blame.FLAKY))),
            "limits": self.limits,
            "interruption": self.interruption,
            "out_of_date": self.out_of_date,
            "notes": [*self.notes],
            "next": self.next_step,
        }

    @property
    def _counts_wire(self) -> Json:
        unread = [trial for trial in self.cases if trial.is_unread]
        unread_rates = {side: self.rate(side, unread).wire for side in (BEFORE, AFTER)}
        return {
            "rates": {side: self.rate(side).wire for side in (BEFORE, AFTER)},
            "pairs": asdict(self.pairs),
            "evidence": {"value": self.pairs.evidence, "needed": BEYOND_CHANCE},
            "more_plays": proof_words.more_plays(self) if self.is_fixed == UNKNOWN else None,
            "rate_ruled_out": proof_words.ruled_out(self),
            "unread": {"cases": len(unread), **unread_rates} if unread else None,
            "plays": len(self.plays),
            "new_plays": len(self.plays) - self.earlier_plays,
            "cost_usd": self.cost_usd,
            "max_plays": self.max_plays,
            "min_held": self.min_held,
            "repeat": self.repeat,
        }
