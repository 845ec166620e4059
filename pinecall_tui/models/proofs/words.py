"""A proof's three answers and its limits, in the same words for every front."""

from dataclasses import dataclass

from pinecall_tui.core.text import Json, count
from pinecall_tui.models.chance import BEYOND_CHANCE, rate_ruled_out
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.evidence import ProofEvidence, Stage
from pinecall_tui.models.proofs.plays import AFTER, BEFORE
from pinecall_tui.models.proofs.rule import NO, UNKNOWN, YES, Blame, more_pairs_expected
from pinecall_tui.models.stats import wilson_interval

_BLAMES = {
    Blame.REGRESSION: "broken by the fix",
    Blame.UNSETTLED: "not settled",
    Blame.FLAKY: "flaky",
    Blame.ALREADY_BROKEN: "already broken",
}


@dataclass(frozen=True)
class Answer:
    word: str
    # The counts behind the word.
    why: str

    @property
    def wire(self) -> Json:
        return {"answer": self.word, "why": self.why}


@dataclass(frozen=True)
class Controls:
    """How a front's user acts on advice. The defaults are a shell's."""

    again: str = "Prove it again"
    earlier_before: str = "--base REF or --before VERSION"
    earlier_settings: str = "--before VERSION"
    more_repeats: str = "a higher --repeat"
    higher_cap: str = "--max-plays"

    @classmethod
    def of_keys(cls, again: str, options: str) -> "Controls":
        return cls(
            f"Press {again} to prove it again",
            options,
            options,
            f"a higher repeat, set with {options},",
            options,
        )


_FLAGS = Controls()


def reproduced(proof: ProofEvidence) -> Answer:
    before = proof.rate(BEFORE)
    if not before.measured:
        return Answer(UNKNOWN, _why_no_count(proof, BEFORE))
    has_ended = proof.stage == Stage.DONE and not proof.interruption
    word = YES if before.broken else NO if has_ended else UNKNOWN
    return Answer(word, f"{before.broken} of {count(before.measured, 'play')} broke before")


def fixed(proof: ProofEvidence) -> Answer:
    after = proof.rate(AFTER)
    if not after.measured:
        return Answer(UNKNOWN, _why_no_count(proof, AFTER))
    why = f"{after.broken} of {count(after.measured, 'play')} broke after"
    is_better = proof.pairs.evidence >= BEYOND_CHANCE
    if proof.is_fixed == YES:
        return Answer(YES, f"{why}: better beyond chance")
    if proof.is_fixed == NO:
        share = f"; {100 * proof.min_held:g}% had to hold" * (proof.min_held < 1)
        better = ": better, but not gone" * is_better
        return Answer(NO, f"{why}, and {proof.rate(BEFORE)} before{better}{share}")
    if unplayed := sum(not trial.series.pairs.total for trial in proof.cases):
        return Answer(UNKNOWN, f"{why}; {count(unplayed, 'case')} not yet measured on both sides")
    if proof.owed_for_unmeasured:
        return Answer(UNKNOWN, f"{why}; {proof.unmeasured(AFTER)} more could not be measured")
    if _is_below_min_held(proof):
        return Answer(UNKNOWN, f"{why}; {100 * proof.min_held:g}% have to hold")
    return Answer(UNKNOWN, f"{why}: {'a batch is unfinished' if is_better else 'it could be luck'}")


def _why_no_count(proof: ProofEvidence, side: str) -> str:
    is_played = any(trial.plays_on(side) for trial in proof.cases)
    return f"no play {side} could be measured" if is_played else Outcome.NOT_PLAYED


def _is_below_min_held(proof: ProofEvidence) -> bool:
    after = proof.rate(AFTER)
    return after.measured > 0 and after.held / after.measured < proof.min_held


def broke_others(proof: ProofEvidence) -> Answer:
    word, others = proof.has_broken_others, proof.others
    if word == UNKNOWN and proof.is_fixed != YES and not any(trial.plays for trial in others):
        return Answer(UNKNOWN, "not played until the fault is fixed")
    held = sum(not (trial.broken_checks or trial.digest in proof.unchecked) for trial in others)
    parts = [f"{held} of {len(others)} held after" if others else "there is no other golden"]
    for kind, words in _BLAMES.items():
        if suspects := proof.blamed(kind):
            parts.append(f"{count(len(suspects), 'check')} {words}")
    if proof.unchecked:
        parts.append(f"{count(len(proof.unchecked), 'golden')} not measured")
    return Answer(word, "; ".join(parts))


def more_plays(proof: ProofEvidence) -> int | None:
    """On each side, for a yes. None when none would come at the rates so far."""
    if _is_below_min_held(proof):
        return None
    return more_pairs_expected(proof.pairs, proof.pairs_owed)


def ruled_out(proof: ProofEvidence) -> float | None:
    """After a yes: the fault no longer shows on more than this share of plays."""
    if proof.is_fixed != YES:
        return None
    after = proof.rate(AFTER)
    if after.broken:
        return wilson_interval(after.broken, after.measured)[1]
    return rate_ruled_out(after.measured)


def limits(proof: ProofEvidence, controls: Controls = _FLAGS) -> list[str]:
    """What the result rules out, and what it does not."""
    said = []
    if (rate := ruled_out(proof)) is not None:
        said.append(
            "A change that does nothing does this well at most 1 time in 20. "
            f"A fault that still shows on over {rate:.0%} of these calls is ruled out. "
            "A rarer one is not."
        )
        if tries := proof.other_tries:
            said.append(
                f"{count(tries, 'other change was', 'other changes were')} tried on these cases. "
                "Each try has its own 1 in 20."
            )
    unread = [trial for trial in proof.cases if trial.is_unread]
    if (after := proof.rate(AFTER, unread)).measured:
        said.append(
            f"On the {count(len(unread), 'case')} that the diagnosis never read, "
            f"{proof.rate(BEFORE, unread)} plays broke before and {after} after."
        )
    if unmeasured := proof.unmeasured(AFTER):
        said.append(
            f"{count(unmeasured, 'play')} after could not be measured, and "
            f"{proof.unmeasured(BEFORE)} before. Those after count against the fix."
        )
    if broken := sum(trial.rate(AFTER).broken > 0 for trial in proof.distinct_left_out):
        said.append(
            f"This leaves out {count(broken, 'case')} of the same group that broke after this "
            "change, in another proof."
        )
    if proof.others and proof.is_fixed == YES and proof.has_broken_others == NO:
        times = min(trial.times_checked for trial in proof.others)
        said.append(
            f"Each other golden was played at least {'once' if times == 1 else f'{times} times'}. "
            "That catches a check that now always breaks. One that breaks only sometimes can be "
            f"missed: {controls.more_repeats} makes that less likely."
        )
    return said


def why_no_change(controls: Controls, why_no_base: str) -> str:
    if why_no_base:
        return (
            f"A fix in the code cannot be proven here, since {why_no_base}. Prove it from a git "
            "repository whose default branch has the agent without the fix. If the fix is a "
            "setting, save it first."
        )
    return (
        "Make the fix first. If before has it already, choose an earlier before with "
        f"{controls.earlier_before}."
    )


def how_to_continue(proof: ProofEvidence, controls: Controls, why_no_base: str) -> str:
    """For a proof that does not know yet."""
    again = f"{controls.again}: it continues from the plays so far."
    if proof.interruption or proof.is_fixed == YES or not proof.pairs.total:
        return again
    if proof.owed_for_unmeasured:
        return f"Too many calls after failed. Check that the change is not the cause. {again}"
    if not proof.rate(BEFORE).broken and not proof.pairs_owed:
        earlier = controls.earlier_settings if why_no_base else controls.earlier_before
        return (
            f"The fault never showed, so it is rare, or before has the fix already. {again} "
            f"Choose an earlier before with {earlier}."
        )
    if (more := more_plays(proof)) is None:
        return "At these rates more plays would not prove it. Change the fix, or prove it again."
    cap = f" Raise its cap with {controls.higher_cap}." * (more > proof.max_plays)
    return f"It would take about {count(more, 'more play')} on each side. {again}{cap}"
