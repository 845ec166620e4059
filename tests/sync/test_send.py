"""The rule for an earlier decision on the same case, which the verbs and the outbox share."""

from dataclasses import replace

import pytest

from pinecall_tui.actions.cases.decision_queue import decision_for
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import SENDING, Verdict
from pinecall_tui.sync.send import Delivery, reason_not_to_send
from tests.support.sessions import made_case

APPROVE, JUDGE_WRONG = Verdict(APPROVED), Verdict(DISMISSED, ("grounded",))


@pytest.mark.parametrize(
    ("verdict", "status", "decided_by", "reason"),
    [
        (APPROVE, PENDING, None, None),
        (APPROVE, PENDING, "m_ben", None),
        (APPROVE, APPROVED, "m_ana", Delivery.SENT),
        (APPROVE, APPROVED, "m_ben", Delivery.AGREED),
        (APPROVE, DISMISSED, "m_ben", Delivery.CONFLICT),
        (JUDGE_WRONG, DISMISSED, "m_ana", None),
        (JUDGE_WRONG, DISMISSED, "m_ben", Delivery.CONFLICT),
    ],
)
def test_we_write_only_over_what_the_user_saw(verdict, status, decided_by, reason):
    current = made_case(1, status=status, decided_by=decided_by)
    assert reason_not_to_send(decision_for(made_case(1), verdict), current, "m_ana") is reason


def test_a_case_reopened_after_our_unanswered_write_is_a_conflict():
    decision = replace(decision_for(made_case(1), APPROVE), state=SENDING)
    reopened = made_case(1, decided_by="m_ben")
    assert reason_not_to_send(decision, reopened, "m_ana") is Delivery.CONFLICT


@pytest.mark.parametrize(
    ("verdict", "seen", "reason"),
    [
        (JUDGE_WRONG, PENDING, Delivery.IN_DOUBT),
        (APPROVE, APPROVED, Delivery.IN_DOUBT),
        (APPROVE, PENDING, Delivery.SENT),
    ],
)
def test_only_a_label_that_may_have_left_is_in_doubt(verdict, seen, reason):
    decision = replace(decision_for(made_case(1, status=seen), verdict), state=SENDING)
    ours = made_case(1, status=verdict.status, decided_by="m_ana")
    assert reason_not_to_send(decision, ours, "m_ana") is reason
