"""Deciding at once, online: the verbs, and the group route that cannot be queued."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pinecall_tui import gateway, sync
from pinecall_tui.actions.cases.decision_queue import decision_for
from pinecall_tui.actions.cases.find import find_group, read_members
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_cases
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.case import DISMISSED, PENDING, Case, Group
from pinecall_tui.models.cases.decisions import PAST_TENSE, Verdict
from pinecall_tui.store.calls import cached_call


@dataclass(frozen=True)
class GroupPlan:
    group: Group
    meant: list[Case]
    # Another judge broke these too, so one judge's mistake does not settle them.
    mixed: list[Case] = field(default_factory=list)
    # Every case whose call the route for a whole group will label. Empty when that is not used.
    labelled: list[Case] = field(default_factory=list)


@dataclass(frozen=True)
class GroupOutcome:
    decided: list[Case]
    still_waiting: list[Case]
    labelled: list[Case] = field(default_factory=list)


def why_unreadable(session: Session, case: Case) -> str | None:
    """From what is known already, so that a key press is answered at once."""
    if case.source_call is None:
        return "A person wrote this case: it has no call."
    if barred := session.identity.barred_from(case.source_env):
        return barred
    call = cached_call(session.store, case.source_call)
    return call.unreadable if call else None


def split_by_judge(cases: Iterable[Case], judge: str) -> tuple[list[Case], list[Case]]:
    """Those that only this judge broke, and those that more judges broke."""
    alone, mixed = list[Case](), list[Case]()
    for case in cases:
        (alone if set(case.judges) == {judge} else mixed).append(case)
    return alone, mixed


def whose_decision(session: Session, case: Case, verdict: Verdict) -> str | None:
    """The colleague whose decision this verdict would replace, if there is one."""
    # A case that a person kept or wrote is born approved, with nobody as its decider.
    decider = case.decided_by or case.wire.get("author")
    if case.status == PENDING or decider == session.identity.actor or _is_so(case, verdict):
        return None
    return session.name_of(decider)


def _is_so(case: Case, verdict: Verdict) -> bool:
    return case.status == verdict.status and not verdict.wrong_judges


def decide_now(session: Session, case: Case, verdict: Verdict) -> Case:
    """`case` is as the user saw it. A front asks first where `whose_decision` names somebody."""
    if _is_so(case, verdict):
        state = "waiting" if case.status == PENDING else case.status
        raise Problem(f"{case.name} is already {state}. Nothing was changed.")
    receipt = _send(session, _sender(session), case, verdict)
    if receipt.refusal:
        raise receipt.refusal
    if (now := receipt.case) is None:
        raise Problem(sync.flush.GONE)
    if receipt.delivery is sync.send.Delivery.CONFLICT:
        theirs = f"{PAST_TENSE.get(now.status, now.status)} by {session.name_of(now.decided_by)}"
        raise Problem(f"{case.name} was {theirs} just now, so yours was not sent. Look again.")
    return now


def _sender(session: Session) -> "sync.send.Sender":
    return sync.send.Sender(session.sync_context, lambda case: cache_cases(session, [case]))


def _send(
    session: Session, sender: "sync.send.Sender", case: Case, verdict: Verdict
) -> "sync.send.Receipt":
    """Explains what a wrong judge needs, which the gateway's own refusals do not."""
    if unknown := [judge for judge in verdict.wrong_judges if judge not in case.judges]:
        broke = listed(case.judges) or "no judge"
        raise Problem(f"{listed(unknown)} did not break {case.name}: {broke} did. Name that one.")
    cannot = "Calling a judge wrong needs the call, which this key cannot read."
    if verdict.wrong_judges and (barred := session.identity.barred_from(case.source_env)):
        raise Problem(f"{cannot} {barred} A plain dismissal still works.")
    receipt = sender.send(decision_for(case, verdict))
    refusal = receipt.refusal
    if verdict.wrong_judges and refusal and refusal.status == 404 and "no call" in refusal.detail:
        raise Problem(f"{cannot} It is in a colleague's corner. Dismiss it without a judge.")
    return receipt


def plan_group(session: Session, group_id: str, verdict: Verdict) -> GroupPlan:
    """Reads, and writes nothing."""
    group, members = find_group(session, group_id)
    waiting = [case for case in members if case.status == PENDING]
    if not waiting:
        raise Problem(f"No case of {group_id} is waiting. Reopen one to decide it again.")
    if not verdict.wrong_judges:
        return GroupPlan(group, waiting)
    if verdict.wrong_judges != (group.judge,):
        raise Problem(f"The judge of {group_id} is {group.judge}. Name that one.")
    meant, mixed = split_by_judge(waiting, group.judge)
    if all(_can_read_call(session, case) for case in meant):
        return GroupPlan(group, meant, mixed)
    return plan_whole_group(group, members)


def _can_read_call(session: Session, case: Case) -> bool:
    return not session.identity.barred_from(case.source_env) and gateway.calls.is_readable(
        session.gateway.in_env(case.source_env), case.source_call or ""
    )


def plan_whole_group(group: Group, members: Sequence[Case]) -> GroupPlan:
    """For a key that cannot read the calls, and so has only the gateway's route for a group."""
    meant, mixed = split_by_judge((case for case in members if case.status == PENDING), group.judge)
    parts = {case.group for case in meant}
    return GroupPlan(group, meant, mixed, [case for case in members if case.group in parts])


def decide_group_now(session: Session, plan: GroupPlan, verdict: Verdict) -> GroupOutcome:
    """Case by case, so that one which joins meanwhile still waits.

    A front asks first where the plan has `labelled` cases.
    """
    if plan.labelled:
        return _call_whole_group_wrong(session, plan, verdict.note)
    return GroupOutcome(decide_each_now(session, plan.meant, verdict), plan.mixed)


def decide_each_now(session: Session, cases: Sequence[Case], verdict: Verdict) -> list[Case]:
    """Returns those that were decided. One that a colleague has decided meanwhile is left."""
    sender, decided = _sender(session), list[Case]()
    for case in cases:
        receipt = _send(session, sender, case, verdict)
        if receipt.refusal and receipt.refusal.status != 409:
            raise receipt.refusal
        if receipt.case and receipt.delivery is sync.send.Delivery.SENT:
            decided.append(receipt.case)
    return decided


def _call_whole_group_wrong(session: Session, plan: GroupPlan, note: str | None) -> GroupOutcome:
    """The route labels every call, and takes whatever waits at that moment."""
    client = session.gateway
    parts = sorted({case.group for case in plan.labelled if case.group})
    members = read_members(session, parts)
    shown = {case.id: case.status for case in plan.labelled}
    if {case.id: case.status for case in members} != shown:
        cache_cases(session, members)
        waiting = count(sum(case.status == PENDING for case in members), "case")
        raise Problem(
            f"The group has changed: {waiting} now waiting. Nothing was decided. Look at it again."
        )
    meant = {case.id for case in plan.meant}
    settled = {case.id for case in members if case.status != PENDING}
    decided, labelled, left = list[Case](), list[Case](), {case.id: case for case in plan.mixed}
    for part in parts:
        gateway.cases.call_group_wrong(client, part, note)
        members = read_members(session, [part])
        # The route also took those that a second judge broke, and any that joined just now.
        reopened = [
            gateway.cases.set_status(client, case.id, PENDING)
            for case in members
            if case.status == DISMISSED
            and case.decided_by == session.identity.actor
            and case.id not in meant | settled
        ]
        labelled += members
        decided += [case for case in members if case.id in meant]
        left |= {case.id: case for case in reopened}
        cache_cases(session, decided + reopened)
    return GroupOutcome(decided, list(left.values()), labelled)
