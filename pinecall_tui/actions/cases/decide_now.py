"""Deciding at once, online: the verbs, and the group route that cannot be queued."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pinecall_tui import gateway, sync
from pinecall_tui.actions.cases.decision_queue import decision_for
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_cases
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases import DISMISSED, PENDING, Case, Group
from pinecall_tui.models.decisions import Verdict
from pinecall_tui.store.calls import cached_call


@dataclass(frozen=True)
class GroupOutcome:
    group: Group
    decided: list[Case] = field(default_factory=list)
    # Another judge broke these too, so one judge's mistake does not settle them.
    still_waiting: list[Case] = field(default_factory=list)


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


def decide_now(session: Session, case: Case, verdict: Verdict) -> Case:
    """The user named this very case, so their decision overrules a colleague's."""
    receipt = _send(session, _sender(session), case, verdict, overrule=True)
    if receipt.refusal:
        raise receipt.refusal
    return receipt.case or case


def _sender(session: Session) -> "sync.send.Sender":
    return sync.send.Sender(session.sync_context, lambda case: cache_cases(session, [case]))


def _send(
    session: Session, sender: "sync.send.Sender", case: Case, verdict: Verdict, *, overrule: bool
) -> "sync.send.Receipt":
    """Explains what a wrong judge needs, which the gateway's own refusals do not."""
    if unknown := [judge for judge in verdict.wrong_judges if judge not in case.judges]:
        broke = listed(case.judges) or "no judge"
        raise Problem(f"{listed(unknown)} did not break {case.name}: {broke} did. Name that one.")
    cannot = "Calling a judge wrong needs the call, which this key cannot read."
    if verdict.wrong_judges and (barred := session.identity.barred_from(case.source_env)):
        raise Problem(f"{cannot} {barred} A plain dismissal still works.")
    receipt = sender.send(decision_for(case, verdict), overrule=overrule)
    refusal = receipt.refusal
    if verdict.wrong_judges and refusal and refusal.status == 404 and "no call" in refusal.detail:
        raise Problem(f"{cannot} It is in a colleague's corner. Dismiss it without a judge.")
    return receipt


def decide_group_now(session: Session, group_id: str, verdict: Verdict) -> GroupOutcome:
    """Case by case, so that one which joins meanwhile still waits."""

    group, members = gateway.cases.read_group(session.gateway, group_id)
    waiting = [case for case in members if case.status == PENDING]
    if not waiting:
        raise Problem(f"No case of {group_id} is waiting. Reopen one to decide it again.")
    mixed: list[Case] = []
    if verdict.wrong_judges:
        if verdict.wrong_judges != (group.judge,):
            raise Problem(f"The judge of {group_id} is {group.judge}. Name that one.")
        seen = {case.id for case in waiting}
        waiting, mixed = split_by_judge(waiting, group.judge)
        if not all(
            not session.identity.barred_from(case.source_env)
            and gateway.calls.exists(
                session.gateway.in_env(case.source_env), case.source_call or ""
            )
            for case in waiting
        ):
            return call_whole_group_wrong(session, group_id, seen, verdict.note)
    sender, decided = _sender(session), list[Case]()
    for case in waiting:
        # The user named the group and not this case, so a colleague's decision is kept.
        receipt = _send(session, sender, case, verdict, overrule=False)
        if receipt.refusal and receipt.refusal.status != 409:
            raise receipt.refusal
        if receipt.case and receipt.delivery is sync.send.Delivery.SENT:
            decided.append(receipt.case)
    return GroupOutcome(gateway.cases.read_group(session.gateway, group_id)[0], decided, mixed)


def call_whole_group_wrong(
    session: Session, group_id: str, seen: set[str], note: str | None
) -> GroupOutcome:
    """The group's own route needs no readable call, but takes whatever waits at that moment."""

    client = session.gateway
    group, members = gateway.cases.read_group(client, group_id)
    waiting = [case for case in members if case.status == PENDING]
    if {case.id for case in waiting} != seen:
        cache_cases(session, members)
        raise Problem(
            f"The group has changed: {count(len(waiting), 'case')} now waiting. "
            "Nothing was decided. Look at it again."
        )
    meant = {case.id for case in split_by_judge(waiting, group.judge)[0]}
    settled = {case.id for case in members if case.status != PENDING}
    gateway.cases.call_group_wrong(client, group_id, note)
    group, members = gateway.cases.read_group(client, group_id)
    # The route also took those that a second judge broke, and any that joined just now.
    reopened = [
        gateway.cases.set_status(client, case.id, PENDING)
        for case in members
        if case.status == DISMISSED
        and case.decided_by == session.identity.actor
        and case.id not in meant | settled
    ]
    decided = [case for case in members if case.id in meant]
    cache_cases(session, decided + reopened)
    return GroupOutcome(group, decided, reopened)
