"""Sending one decision to the gateway. The verbs and the outbox both come through here."""

import time
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from pinecall_tui.core.errors import KeyRefused, Refused
from pinecall_tui.gateway import cases
from pinecall_tui.models.cases.case import APPROVED, PENDING, Case
from pinecall_tui.models.cases.decisions import SENDING, Decision
from pinecall_tui.store import labels
from pinecall_tui.sync.calibration import label_approval, labels_approval
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import unless_refused

# One re-read serves the decisions that follow it within this time.
_FRESH_S = 0.5


class Delivery(Enum):
    SENT = auto()
    # A colleague had already decided the same, so there was nothing to send.
    AGREED = auto()
    # A colleague had already decided otherwise, and their decision is kept.
    CONFLICT = auto()
    # A label got no reply. None can be read back, and a repeat would replace a colleague's.
    IN_DOUBT = auto()
    REFUSED = auto()
    # The case is no longer on the gateway.
    GONE = auto()
    # The user undid the decision just before it would have left.
    WITHDRAWN = auto()


class Receipt(NamedTuple):
    delivery: Delivery
    # As the gateway has it now, when that is known.
    case: Case | None = None
    refusal: Refused | None = None


def reason_not_to_send(decision: Decision, current: Case, actor: str) -> Delivery | None:
    """The rule for an earlier decision: we write only over what the user saw, or over their own."""
    is_same_status = current.status == decision.verdict.status
    is_ours = is_same_status and current.decided_by == actor
    if is_ours and _may_have_labelled(decision):
        return Delivery.IN_DOUBT
    if is_same_status and not decision.verdict.wrong_judges:
        return Delivery.SENT if is_ours else Delivery.AGREED
    return None if is_ours or _is_as_seen(decision, current) else Delivery.CONFLICT


def _may_have_labelled(decision: Decision) -> bool:
    """An approval's labels follow its status, which is saved as seen before they leave."""
    has_approved = decision.seen_status == decision.verdict.status == APPROVED
    return decision.state == SENDING and (has_approved or bool(decision.verdict.wrong_judges))


def _is_as_seen(decision: Decision, current: Case) -> bool:
    if current.status != decision.seen_status:
        return False
    # A waiting case is open to anyone, unless ours may have arrived and been reopened since.
    is_open = current.status == PENDING and decision.state != SENDING
    return is_open or current.decided_by == decision.seen_by


class Sender:
    def __init__(
        self,
        context: SyncContext,
        cache_case: Callable[[Case], object],
        before_write: Callable[[Decision], bool] = lambda remaining: True,
    ) -> None:
        """`before_write` gets what is left to send, and returns False to call it off."""
        self._context, self._cache_case, self._before_write = context, cache_case, before_write
        self._lists: dict[tuple[str | None, ...], tuple[float, dict[str, Case]]] = {}

    def send(self, decision: Decision) -> Receipt:
        """Re-read the case, then write. To overrule a colleague, name their decision as seen."""
        try:
            return self._write_unless_decided(decision, self._reread(decision))
        except KeyRefused:
            # Nothing is wrong with the decision: it needs a key that works.
            raise
        except Refused as refusal:
            self._lists.clear()
            current = self._reread(decision) if refusal.status == 409 else None
            if current is not None and current.status != decision.seen_status:
                return self._write_unless_decided(decision, current)
            return Receipt(Delivery.REFUSED, refusal=refusal)

    def check_gateway(self, agent: str) -> None:
        """Raises when the gateway fails on a plain read too, and not only on one decision."""
        self._lists.clear()
        unless_refused(lambda: bool(self._waiting_cases(agent)))

    def _write_unless_decided(self, decision: Decision, current: Case | None) -> Receipt:
        if current is None:
            return Receipt(Delivery.GONE)
        if reason := reason_not_to_send(decision, current, self._context.identity.actor):
            return self._finish(decision, reason, current)
        # Saved before the write, so that a later try can tell whether it arrived.
        return self._write(
            replace(decision, seen_status=current.status, seen_by=current.decided_by)
        )

    def _write(self, decision: Decision) -> Receipt:
        """The gateway takes one wrong judge per request."""
        gateway, case_id = self._context.gateway, decision.case_id
        while self._before_write(decision):
            verdict = decision.verdict
            if not verdict.wrong_judges:
                case = cases.set_status(gateway, case_id, verdict.status)
                return self._finish(decision, Delivery.SENT, case)
            judge, rest = verdict.wrong_judges[0], verdict.wrong_judges[1:]
            case = cases.call_judge_wrong(
                gateway.in_env(decision.env), case_id, judge, verdict.note
            )
            labels.correct(self._context.store, case.source_call, judge, held=True)
            if not rest:
                return self._finish(decision, Delivery.SENT, case)
            decision = replace(
                decision,
                verdict=replace(verdict, wrong_judges=rest),
                seen_status=case.status,
                seen_by=case.decided_by,
            )
        return Receipt(Delivery.WITHDRAWN)

    def _finish(self, decision: Decision, delivery: Delivery, case: Case) -> Receipt:
        for _, listed in self._lists.values():
            if case.id in listed:
                listed[case.id] = case
        self._cache_case(case)
        if delivery is Delivery.SENT and labels_approval(self._context, case):
            labelling = replace(decision, seen_status=case.status, seen_by=case.decided_by)
            if self._before_write(labelling):
                label_approval(self._context, case)
        return Receipt(delivery, case)

    def _waiting_cases(self, agent: str) -> dict[str, Case]:
        return self._listed(
            (agent, PENDING),
            lambda: cases.list_cases(self._context.gateway, agent=agent, status=PENDING).cases,
        )

    def _reread(self, decision: Decision) -> Case | None:
        """There is no route for one case, so look in the smallest list that can contain it."""
        gateway, agent, group = self._context.gateway, decision.agent, decision.group
        is_waiting = decision.seen_status == PENDING
        if is_waiting and (case := self._waiting_cases(agent).get(decision.case_id)):
            return case
        if group:
            members = self._listed((group,), lambda: cases.read_group(gateway, group)[1])
        else:
            members = self._listed(
                (agent, None), lambda: cases.list_cases(gateway, agent=agent).cases
            )
        return members.get(decision.case_id)

    def _listed(
        self, key: tuple[str | None, ...], read: Callable[[], list[Case]]
    ) -> dict[str, Case]:
        if key not in self._lists or time.monotonic() - self._lists[key][0] > _FRESH_S:
            listed = {case.id: case for case in read()}
            self._lists[key] = (time.monotonic(), listed)
        return self._lists[key][1]
