"""A proof of a fix: was it reproduced, is it fixed, and did anything else break?"""

from dataclasses import dataclass

from pinecall_tui.core.text import Json, command, count, listed
from pinecall_tui.models.cases import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import HasOutcome
from pinecall_tui.models.runs import DECLARED, AgentProcess, Run

YES, NO, UNKNOWN = "yes", "no", "unknown"
# Where the fix is, which decides what "before" means.
IN_SETTINGS, IN_CODE = "settings", "code"
_MEASURED = (Outcome.HELD, Outcome.BROKEN, Outcome.FLAKY)


@dataclass(frozen=True)
class GoldenResult(HasOutcome):
    """What became of one golden in one run."""

    outcome: Outcome
    run: Run | None = None
    call: str | None = None
    reasons: tuple[str, ...] = ()
    # The checks by name.
    passed: frozenset[str] = frozenset()
    failed: frozenset[str] = frozenset()

    @classmethod
    def of(cls, run: Run, golden: str) -> "GoldenResult":
        cell = run.cells.get((golden, DECLARED))
        if cell is None or (play := cell.play_to_show) is None:
            return cls(Outcome.NOT_PLAYED, run, reasons=(run.error,) if run.error else ())
        failed = {score.metric: score.reason for score in play.scores if not score.has_passed}
        passed = frozenset(score.metric for score in play.scores if score.has_passed)
        reasons = tuple(f"{metric}: {reason}" for metric, reason in failed.items())
        return cls(cell.outcome, run, play.call, reasons, passed, frozenset(failed))

    @property
    def is_measured(self) -> bool:
        return self.outcome in _MEASURED

    @property
    def wire(self) -> Json:
        run = self.run.id if self.run else None
        return {"outcome": self.outcome, "run": run, "call": self.call, "reasons": [*self.reasons]}


@dataclass(frozen=True)
class Trial:
    """One golden on both sides of the fix. A side that was not needed is None."""

    name: str
    before: GoldenResult | None
    after: GoldenResult | None
    case: Case | None = None
    # The group's judge, when a group is being proven.
    judge: str | None = None

    @property
    def other_faults(self) -> list[str]:
        """What a case still breaks, if the group's fault is gone and it was kept for these too."""
        before, after = self.before, self.after
        if not (self.case and before and after and before.has_broken and after.has_broken):
            return []
        is_fixed = self.judge in before.failed & after.passed
        known = before.failed.intersection(self.case.judges)
        return sorted(after.failed) if is_fixed and after.failed <= known else []

    @property
    def is_proven(self) -> bool:
        return bool(self.before and self.before.has_broken and self.after and self.after.has_held)

    @property
    def is_regression(self) -> bool:
        return bool(self.before and self.before.has_held and self.after and self.after.has_broken)

    @property
    def was_broken(self) -> bool:
        return bool(self.before and self.before.has_broken)

    @property
    def has_held(self) -> bool:
        return bool(self.after and self.after.has_held)

    @property
    def is_broken(self) -> bool:
        return bool(self.after and self.after.has_broken)

    @property
    def wire(self) -> Json:
        return {
            "name": self.name,
            "case": self.case.id if self.case else None,
            "before": self.before.wire if self.before else None,
            "after": self.after.wire if self.after else None,
        }


@dataclass(frozen=True)
class Answer:
    word: str
    # The count behind the word.
    why: str

    @property
    def wire(self) -> Json:
        return {"answer": self.word, "why": self.why}


@dataclass(frozen=True)
class Proof:
    # A case's name or a group's id.
    subject: str
    agent: str
    process: AgentProcess
    fix: str
    # Why the fix was taken to be there.
    grounds: str
    # The user's version that "after" played; 0 for an empty corner.
    version: int
    cases: tuple[Trial, ...]
    # The nightly and the project's goldens; None when the proof ended before them.
    others: tuple[Trial, ...] | None = None
    # What the user should know was done: versions saved, cases repaired.
    notes: tuple[str, ...] = ()

    @property
    def reproduced(self) -> Answer:
        """One case that breaks shows the fault; those that do not are simply not proven."""
        results = [trial.before for trial in self.cases if trial.before]
        played = [result for result in results if result.outcome != Outcome.NOT_RECORDED]
        if not played:
            return Answer(UNKNOWN, f"not reproduced: {Outcome.NOT_RECORDED}")
        broken = sum(result.has_broken for result in played)
        why = f"{broken} of {count(len(results), 'case')} broke before"
        if unmeasured := sum(not result.is_measured for result in played):
            return Answer(UNKNOWN, f"{why}; {unmeasured} not measured")
        return Answer(YES if broken else NO, why)

    @property
    def fixed(self) -> Answer:
        if not any(trial.after for trial in self.cases):
            return Answer(UNKNOWN, Outcome.NOT_PLAYED)
        held = sum(trial.has_held for trial in self.cases)
        why = f"{held} of {count(len(self.cases), 'case')} held after"
        if fixed := [trial for trial in self.cases if trial.other_faults]:
            faults = listed(sorted({judge for trial in fixed for judge in trial.other_faults}))
            why += f"; {len(fixed)} now held {fixed[0].judge}, but still broke {faults}"
        if any(trial.is_broken and not trial.other_faults for trial in self.cases):
            return Answer(NO, why)
        if unmeasured := len(self.cases) - held - len(fixed):
            return Answer(UNKNOWN, f"{why}; {unmeasured} not measured")
        if self.reproduced.word == NO:
            return Answer(UNKNOWN, f"nothing to fix: {why}")
        return Answer(YES, why)

    @property
    def broke_others(self) -> Answer:
        if self.others is None:
            return Answer(UNKNOWN, Outcome.NOT_PLAYED)
        if not self.others:
            return Answer(NO, "there is no nightly case or golden to play")
        held = sum(trial.has_held for trial in self.others)
        tally = {
            "held before and broke after": len(self.regressions),
            "already broken": sum(trial.was_broken and trial.is_broken for trial in self.others),
            "not measured": len(self.unsettled),
        }
        parts = [f"{number} {words}" for words, number in tally.items() if number]
        why = "; ".join([f"{held} of {len(self.others)} held after", *parts])
        return Answer(YES if self.regressions else UNKNOWN if self.unsettled else NO, why)

    @property
    def regressions(self) -> list[Trial]:
        return [trial for trial in self.others or () if trial.is_regression]

    @property
    def unsettled(self) -> list[Trial]:
        """The others that can be neither blamed on the fix nor cleared."""
        return [
            trial
            for trial in self.others or ()
            if not (trial.has_held or trial.is_regression or (trial.was_broken and trial.is_broken))
        ]

    @property
    def proven_cases(self) -> list[Case]:
        return [trial.case for trial in self.cases if trial.case and trial.is_proven]

    @property
    def exit_code(self) -> int:
        found = (self.reproduced.word, self.fixed.word, self.broke_others.word)
        if found == (YES, YES, NO):
            return 0
        return 1 if NO in found[:2] or found[2] == YES else 2

    @property
    def next_step(self) -> str:
        if self.exit_code == 0:
            handing = (
                "hand the setting to the team" if self.fix == IN_SETTINGS else "commit the fix"
            )
            return f"Approve the proven cases, and {handing}."
        if self.fixed.word == NO:
            return "Read why it still breaks, change the fix, and prove it again."
        if self.regressions:
            return "The fix broke goldens that held before. Change it, and prove it again."
        if self.others is None:
            return (
                "Record the fault first: with the fix not yet made, or set aside, run "
                f"`{command('pinecall-tui', 'test', case=self.cases[0].name)}`. "
                "Then make it, and prove it."
            )
        if self.reproduced.word == NO:
            return (
                f"It held without v{self.version} too. If the fix is in the code, set it aside, "
                "record the fault with `pinecall-tui test --case`, and prove it again."
            )
        if any(
            trial.before and trial.before.outcome == Outcome.NOT_RECORDED
            for trial in self.unsettled
        ):
            return (
                "No run shows whether these held before. Set the fix aside, run `pinecall-tui "
                "test` and then `test --case`, and prove it again."
            )
        return (
            "Some goldens could not be checked, which is not the agent's fault. "
            "Fix the cause, and prove it again."
        )

    @property
    def wire(self) -> Json:
        before = self.version - 1 if self.fix == IN_SETTINGS else None
        return {
            "subject": self.subject,
            "agent": self.agent,
            "proven": self.exit_code == 0,
            "exit_code": self.exit_code,
            "reproduced": self.reproduced.wire,
            "fixed": self.fixed.wire,
            "broke_others": self.broke_others.wire,
            "fix": self.fix,
            "grounds": self.grounds,
            "before_version": before,
            "after_version": self.version,
            "app": self.process.app,
            "cases": [
                trial.wire | {"proven": trial.is_proven, "other_faults": trial.other_faults}
                for trial in self.cases
            ],
            "others": [
                trial.wire | {"regression": trial.is_regression} for trial in self.others or ()
            ],
            "notes": [*self.notes],
            "next": self.next_step,
        }
