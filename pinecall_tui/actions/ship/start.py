"""Starting a canary: `plan_start` before the user is asked, then `start`."""

from dataclasses import replace

from pinecall_tui import sync
from pinecall_tui.actions.groups.sides import fingerprints
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings import edit, write
from pinecall_tui.actions.ship import steps
from pinecall_tui.actions.ship.end import finish
from pinecall_tui.actions.ship.status import read_rollout, require, status
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.settings.versions import ALL_CALLS, PRODUCTION, YOURS, Corner, Version
from pinecall_tui.models.ship.counts import Period, running_note, tallies_in
from pinecall_tui.models.ship.notes import (
    DEFAULT_SHARE,
    FIRST_VERSION_NOTE,
    WIDEST_SHARE,
    Fix,
    candidate_note,
)
from pinecall_tui.models.ship.plan import StartPlan
from pinecall_tui.models.ship.rollout import STARTING_NOTE, Phase, Rollout
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.store.proofs import latest_proof
from pinecall_tui.views.canaries import ship_command, split_words


def plan_start(
    session: Session,
    agent: str,
    group: Group | None = None,
    share: int = DEFAULT_SHARE,
    *,
    source: str = YOURS,
    note: str = "",
) -> StartPlan:
    """The knobs of the corner `source`, laid over production's. It writes nothing."""
    if not 0 < share <= WIDEST_SHARE:
        raise Problem(f"A canary starts on 1 to {WIDEST_SHARE}% of the calls, not on {share}%.")
    require(session, writes=True)
    settings, rollout = edit.read_settings(session, agent), read_rollout(session, agent)
    if rollout.canary and (rollout.saves or not rollout.phase.is_half_done):
        cause = f"{agent} has a canary already: {split_words(rollout.canary)}."
        raise Problem(
            f"{cause} `{ship_command('status', agent)}` says how to end it."
        ).worded_for_app(f"{cause} Promote or stop it first.")
    if source == YOURS and not settings.current(YOURS).config:
        cause = f"Your corner sets nothing for {agent}, so there is nothing to ship."
        deployed = key_name("ship.deployed", "D")
        raise Problem(
            f"{cause} Add --team to ship the team's settings. For a fix in the code, use "
            "`pinecall-tui ship deployed`."
        ).worded_for_app(f"{cause} For a fix in the code, press {deployed} once it is deployed.")
    # Production as it will be once a step that was cut short is finished.
    base = rollout.settled.to_wire() if rollout.history else None
    production = Corner(agent, PRODUCTION, settings.after_save(PRODUCTION, base))
    change = edit.plan_push(production, source, note=note)
    write.check(session, change)
    return StartPlan(rollout, change, share, group, _proof_of(session, group) if group else None)


def _proof_of(session: Session, group: Group) -> Proof | None:
    """Only its after side has to be current: handing the fix to the team changes its before."""
    if (proof := latest_proof(session.store, *group.ids)) is None:
        return None
    try:
        _, after = fingerprints(session.pinned_to(SANDBOX), proof.agent, base=proof.base)
    except Problem as problem:
        return replace(proof, out_of_date=f"Its code could not be read again. {problem}")
    is_current = after == proof.after.fingerprint
    return replace(proof, out_of_date=None if is_current else "Your code or settings have changed.")


def start(session: Session, plan: StartPlan) -> ShipStatus:
    """Pin today's version, save the candidate, save the control, and only then open the split."""
    agent = plan.agent
    with steps.writing(session, agent):
        base = _ready_base(session, plan)
        steps.set_canary(session, agent, base, ALL_CALLS, STARTING_NOTE)
        candidate = _save_candidate(session, plan, base)
        control = steps.copy(session, agent, candidate, base)
        now = read_rollout(session, agent)
        if now.phase != Phase.STARTING or now.newest.number != control.number or not now.shipment:
            raise steps.moved(agent)
        periods = []
        if not base.config:  # such a control shares its tally with all earlier calls
            reply = sync.ship.read_tallies(session.home_gateway, agent, now.shipment)
            periods.append(Period(0, tallies_in(reply)))
        steps.set_canary(session, agent, candidate, plan.share, running_note(periods))
        return status(session, agent)


def _ready_base(session: Session, plan: StartPlan) -> Version:
    """Production's newest version, under no canary, with the settings that the user was shown."""
    rollout = steps.read_unchanged(session, plan.rollout)
    if rollout.phase.is_half_done:
        finish(session, rollout)
        rollout = read_rollout(session, plan.agent)
    if rollout.canary or rollout.newest.config != plan.change.corner.version.config:
        raise steps.moved(plan.agent)
    if rollout.history:
        return rollout.newest
    return steps.save(session, plan.agent, Version(), {}, FIRST_VERSION_NOTE)


def _save_candidate(session: Session, plan: StartPlan, base: Version) -> Version:
    fix = Fix.of(plan.group) if plan.group else None
    note = candidate_note(base.number, fix, plan.change.note)
    try:
        candidate = steps.save(session, plan.agent, base, plan.change.config, note)
    except (Refused, write.Moved):
        _unpin(session, read_rollout(session, plan.agent))
        raise
    if candidate.number == base.number:
        _unpin(session, read_rollout(session, plan.agent))
        raise Problem("The gateway found that this changes nothing, so no canary was started.")
    return candidate


def _unpin(session: Session, now: Rollout) -> None:
    """As if we had never begun. A candidate under the pin is a colleague's, who needs it."""
    if now.phase == Phase.STARTING and now.shipment is None:
        steps.end_canary(session, now.agent)
