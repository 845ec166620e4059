"""Where a group's fix has got to, and what to do next.

found → diagnosed → changed → proven → with the team → in production → confirmed, or came back
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from pinecall_tui.core.days import DAY_S
from pinecall_tui.core.text import Json, count
from pinecall_tui.models.cases.case import (
    DISMISSED,
    KNOWLEDGE,
    NO_FAULT,
    PENDING,
    SETTING,
    Case,
    Group,
)
from pinecall_tui.models.groups.fix_notes import History, SavedFix
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.settings.versions import Canary
from pinecall_tui.models.ship.notes import BETTER, WORSE, promotion_in
from pinecall_tui.models.ship.status import DAYS_AFTER_DEPLOY, Deploy


class StageName(StrEnum):
    """In order. The values are what `--json` prints."""

    FOUND = "found"
    DIAGNOSED = "diagnosed"
    CHANGED = "changed"
    PROVEN = "proven"
    WITH_TEAM = "with the team"
    IN_PRODUCTION = "in production"
    CONFIRMED = "confirmed"
    CAME_BACK = "came back"


class Step(StrEnum):
    """The values are what a list shows and `--json` prints."""

    DIAGNOSE = "diagnose"
    APPLY = "apply"
    EDIT_CODE = "edit the code"
    DISMISS = "dismiss"
    PROVE = "prove"
    HAND_OVER = "hand over"
    SHIP = "ship"
    DEPLOY = "deploy"
    WATCH = "watch"
    APPROVE = "approve"
    OPEN_NEW_GROUP = "see new group"
    NONE = "none"


_SENTENCES = {
    Step.DIAGNOSE: "Diagnose it to learn the cause and the smallest fix. That costs one eval.",
    Step.APPLY: "Apply the setting to your sandbox corner, then prove the fix.",
    Step.EDIT_CODE: "The fix is in the code: make it, or give your assistant the brief.",
    Step.DISMISS: "These calls show no fault of the agent's: dismiss them as the judge's mistake.",
    Step.PROVE: "Prove the fix: play the cases before and after it.",
    Step.HAND_OVER: "Hand the setting to the team.",
    Step.SHIP: "Ship it to a share of production's calls.",
    Step.DEPLOY: "Merge and deploy the code, then mark it as deployed.",
    Step.WATCH: "Watch production until the fix has a verdict.",
    Step.APPROVE: "Approve the waiting cases, so that the nightly guards the fix.",
    Step.OPEN_NEW_GROUP: "The new cases are in another group: continue there.",
    Step.NONE: "Nothing is left to do.",
}
_ADD_A_FACT = "The agent lacks a fact: add it to its knowledge, or give your assistant the brief."
_STEPS_BY_KIND = {SETTING: Step.APPLY, KNOWLEDGE: Step.APPLY, NO_FAULT: Step.DISMISS}


@dataclass(frozen=True)
class Stage:
    name: StageName
    step: Step
    # The step as a sentence.
    next_step: str
    # What the stage rests on, in sentences. It may be empty.
    detail: str = ""
    # The cases that production has had on the fix, newest first.
    came_back: tuple[Case, ...] = ()
    # A case waits, or a fix has begun and has a step left.
    is_open: bool = True

    @property
    def rank(self) -> int:
        return list(StageName).index(self.name)

    @property
    def new_group(self) -> str | None:
        """Where the fault that came back is waiting."""
        return next((case.group for case in self.came_back if case.status == PENDING), None)

    @property
    def wire(self) -> Json:
        return {
            "stage": self.name,
            "stage_detail": self.detail or None,
            "step": self.step,
            "next": self.next_step,
            "came_back": [case.name for case in self.came_back],
        }


@dataclass(frozen=True)
class ProofFacts:
    asked_at: float
    is_proven: bool
    has_settings: bool
    # Either side has changed since it was played.
    is_out_of_date: bool = False
    # What everybody else has is now what it played as "after".
    is_merged: bool = False
    has_same_before: bool = True


@dataclass(frozen=True)
class Facts:
    """All that a group's stage follows from."""

    group: Group
    now: float
    yours: History = field(default_factory=History)
    team: History = field(default_factory=History)
    production: History = field(default_factory=History)
    # Production's.
    canary: Canary | None = None
    deploy: Deploy | None = None
    proof: ProofFacts | None = None
    has_changed_code: bool = False
    has_own_settings: bool = False
    # The agent's cases from real or kept calls that began at that moment or later, newest first.
    cases_since: Callable[[float], Sequence[Case]] = lambda moment: ()
    why_no_settings: str | None = None


def stage_from(facts: Facts) -> Stage:
    group = facts.group
    own = facts.yours.fix_of(group)
    teams = facts.team.fix_of(group, own)
    shipped = facts.production.fix_of(group, teams or own)
    if facts.deploy and not (shipped and shipped.version.set_at > facts.deploy.deployed_at):
        stage = _deployed(facts, facts.deploy)
    elif shipped:
        stage = _shipped(facts, shipped)
        # The nightly runs on the team's settings, so its cases would break there.
        if own and not (teams or stage.came_back or stage.step == Step.WATCH):
            stage = _stage(stage.name, Step.HAND_OVER, stage.detail)
    else:
        stage = _before_production(facts, own, teams) or step_after_diagnosis(group)
        stage = _with_detail(stage, _why_not_out(facts))
    if stage.came_back and stage.step != Step.WATCH:
        stage = _second_try(facts, stage, own, teams, shipped) or stage
    has_begun = stage.name not in (StageName.FOUND, StageName.DIAGNOSED)
    if group.status != PENDING and _needs_no_fix(group, stage):
        stage = _stage(stage.name, Step.NONE, stage.detail)
    is_open = group.status == PENDING or (has_begun and stage.step != Step.NONE)
    return replace(stage, is_open=is_open)


def step_after_diagnosis(group: Group) -> Stage:
    """By the diagnosis alone."""
    if group.proposal is None:
        return _stage(StageName.FOUND, Step.DIAGNOSE)
    stage = _stage(StageName.DIAGNOSED, _STEPS_BY_KIND.get(group.proposal.kind, Step.EDIT_CODE))
    return replace(stage, next_step=_ADD_A_FACT) if group.proposal.kind == KNOWLEDGE else stage


def may_be_fixed_in_code(group: Group) -> bool:
    """An edit cannot say which fault it is for, so it counts for each open group that wants one."""
    return group.status == PENDING and step_after_diagnosis(group).step == Step.EDIT_CODE


def _stage(name: StageName, step: Step, detail: str = "") -> Stage:
    return Stage(name, step, _SENTENCES[step], detail)


def _with_detail(stage: Stage, sentence: str | None) -> Stage:
    return replace(stage, detail=f"{stage.detail} {sentence}".strip()) if sentence else stage


def _needs_no_fix(group: Group, stage: Stage) -> bool:
    is_early = stage.name in (StageName.FOUND, StageName.DIAGNOSED, StageName.CHANGED)
    return is_early and (group.status == DISMISSED or stage.step == Step.DISMISS)


def _why_not_out(facts: Facts) -> str | None:
    if facts.why_no_settings:
        return f"A colleague's fix would not show here. {facts.why_no_settings}"
    if fix := next(facts.production.fixes_of(facts.group), None):
        return f"Production's v{fix.version.number} had a fix, and no call gets it now."
    return None


def _before_production(
    facts: Facts, own: SavedFix | None, teams: SavedFix | None, since: float = 0
) -> Stage | None:
    """A proof or a diagnosis from before `since` was for a fix that did not hold."""
    group, proof = facts.group, facts.proof
    proof = proof if proof and proof.asked_at > since else None
    if teams and not (own and _is_reworked(own, teams, facts.team)):
        version = teams.version
        detail = f"The team has the fix since v{version.number}, by {version.author}."
        return _stage(StageName.WITH_TEAM, Step.SHIP, detail)
    if proof and proof.is_proven and proof.is_merged:
        step = Step.SHIP if proof.has_settings else Step.DEPLOY
        return _stage(StageName.WITH_TEAM, step, "The team has the fix that you proved.")
    if proof and proof.is_proven and not proof.is_out_of_date:
        step = Step.HAND_OVER if proof.has_settings else Step.DEPLOY
        return _stage(StageName.PROVEN, step, "Your proof is up to date.")
    is_diagnosed = group.proposal and (not since or (group.wire.get("proposed_at") or 0) > since)
    if proof and not proof.is_out_of_date:
        return _stage(StageName.CHANGED, Step.PROVE, "Its proof has not shown that the fix works.")
    if proof and (own or _is_still_at_work(facts, proof)):
        return _stage(StageName.CHANGED, Step.PROVE, "Its proof is out of date.")
    if own:
        detail = f"Your corner has the fix since v{own.version.number}."
        return _stage(StageName.CHANGED, Step.PROVE, detail)
    if not is_diagnosed:
        return None
    if facts.has_changed_code and may_be_fixed_in_code(group):
        return _stage(StageName.CHANGED, Step.PROVE, "Your working tree differs from the base.")
    return _with_detail(step_after_diagnosis(group), "Its proof is out of date." if proof else None)


def _is_still_at_work(facts: Facts, proof: ProofFacts) -> bool:
    """Once the group is decided and the base has moved on, a change is for something else."""
    is_current = facts.group.status == PENDING or proof.has_same_before
    return is_current and (facts.has_changed_code or facts.has_own_settings)


def _is_reworked(own: SavedFix, teams: SavedFix, team: History) -> bool:
    return own.version.set_at > teams.version.set_at and not any(map(own.is_whole_in, team.live))


def _shipped(facts: Facts, fix: SavedFix) -> Stage:
    production, canary = facts.production, facts.canary
    versions = production.versions_with(fix)
    numbers = {version.number for version in versions}
    cases = _new_cases(facts, min(version.set_at for version in versions))
    returned = [case for case in cases if case.wire.get("source_version") in numbers]
    if canary and canary.version.number in numbers and canary.control.number not in numbers:
        detail = f"The canary v{canary.version.number} has it, on {canary.share}% of calls."
        stage = _stage(StageName.IN_PRODUCTION, Step.WATCH, detail)
        return _came_back(facts, stage, returned) if returned else stage
    detail = f"Production has the fix since v{fix.version.number}."
    verdicts = {
        promotion.verdict
        for promotion in map(promotion_in, versions)
        if promotion and promotion.fix and promotion.fix.is_for(facts.group)
    }
    if BETTER in verdicts:
        stage = _settled(facts, StageName.CONFIRMED, f"{detail} Its canary was better.")
    else:
        stage = _settled(facts, StageName.IN_PRODUCTION, detail)
    return _came_back(facts, replace(stage, detail=detail), returned) if returned else stage


def _deployed(facts: Facts, deploy: Deploy) -> Stage:
    detail = "You marked the code as deployed."
    if returned := _new_cases(facts, deploy.deployed_at):
        return _came_back(facts, _settled(facts, StageName.IN_PRODUCTION, detail), returned)
    if deploy.verdict == BETTER:
        weaker = "Calls since are better than before, which is weaker evidence than a canary."
        return _settled(facts, StageName.CONFIRMED, f"{detail} {weaker}")
    if deploy.verdict == WORSE:
        detail += " Calls since are worse than before."
    if facts.now < deploy.deployed_at + DAYS_AFTER_DEPLOY * DAY_S:
        return _stage(StageName.IN_PRODUCTION, Step.WATCH, detail)
    return _settled(facts, StageName.IN_PRODUCTION, detail)


def _settled(facts: Facts, name: StageName, detail: str) -> Stage:
    return _stage(name, Step.APPROVE if facts.group.status == PENDING else Step.NONE, detail)


def _new_cases(facts: Facts, since: float) -> list[Case]:
    """A sandbox corner numbers its own versions, and a dismissed case is no fault."""
    return [
        case
        for case in facts.cases_since(since)
        if (case.source_env, case.agent) == (PRODUCTION, facts.group.agent)
        and facts.group.judge in case.judges
        and case.status != DISMISSED
    ]


def _came_back(facts: Facts, out: Stage, cases: Sequence[Case]) -> Stage:
    group = facts.group
    detail = f"{out.detail} {count(len(cases), 'call')} broke {group.judge} on the fix."
    stage = replace(out, name=StageName.CAME_BACK, detail=detail, came_back=tuple(cases))
    if out.step == Step.WATCH:
        return stage
    if any(case.group in group.ids for case in cases):
        again = "Diagnose it again, with the new cases. That costs one eval."
        return replace(stage, step=Step.DIAGNOSE, next_step=again)
    step = Step.OPEN_NEW_GROUP if stage.new_group else Step.NONE
    return replace(stage, step=step, next_step=_SENTENCES[step])


def _second_try(
    facts: Facts,
    came_back: Stage,
    own: SavedFix | None,
    teams: SavedFix | None,
    shipped: SavedFix | None,
) -> Stage | None:
    """What has been done about it since the fault came back."""

    def if_new(fix: SavedFix | None) -> SavedFix | None:
        return None if fix is None or (shipped and fix.is_whole_in(shipped.version)) else fix

    since = came_back.came_back[-1].created_at
    stage = _before_production(facts, if_new(own), if_new(teams), since)
    if stage is None:
        return None
    stage = replace(stage, came_back=came_back.came_back)
    return _with_detail(stage, "The fault came back after an earlier fix.")
