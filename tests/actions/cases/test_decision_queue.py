import time

import pytest

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import CONFLICT, Verdict
from pinecall_tui.store import outbox, writes
from tests.support.sessions import made_case, offline_session

CASES = [made_case(number) for number in range(3)]


@pytest.fixture
def decision_queue():
    return DecisionQueue(InboxView(offline_session(*CASES, undo_seconds=5)))


def test_undo_takes_back_one_key_press_at_a_time_even_after_a_restart(decision_queue):
    decision_queue.decide(CASES[:2], Verdict(APPROVED))
    decision_queue.decide(CASES[2:], Verdict(DISMISSED))
    assert decision_queue.tally == {APPROVED: 2, DISMISSED: 1}
    assert [decision.case_id for decision in decision_queue.undo().withdrawn] == ["case_2"]
    assert decision_queue.tally == {APPROVED: 2}
    later = DecisionQueue(InboxView(offline_session()))
    assert len(later.undo().withdrawn) == 2
    assert later.inbox.decisions == []
    with pytest.raises(Problem, match="nothing to undo"):
        later.undo()


def test_a_case_decided_since_it_was_drawn_is_a_conflict_at_once(decision_queue):
    theirs = made_case(0, status=DISMISSED, decided_by="m_ben")
    writes.save_cases(decision_queue.inbox.store, [theirs], time.time())
    assert decision_queue.decide([CASES[0]], Verdict(DISMISSED)) == []
    (made,) = decision_queue.decide([CASES[0]], Verdict(APPROVED))
    assert (made.state, made.found_by) == (CONFLICT, "m_ben")
    assert decision_queue.inbox.case_by_id("case_0").status == DISMISSED
    assert not decision_queue.tally
    decision_queue.discard(made)
    assert decision_queue.inbox.decisions == []
    assert not decision_queue.can_undo


def test_a_decision_is_kept_while_the_cache_is_gone(decision_queue):
    decision_queue.inbox.store.cache.path.unlink()
    decision_queue.decide([CASES[0]], Verdict(APPROVED))
    assert [decision.is_unsent for decision in decision_queue.inbox.decisions] == [True]


def test_a_decision_being_sent_cannot_be_discarded_and_undo_queues_its_reversal(decision_queue):
    (made,) = decision_queue.decide([CASES[0]], Verdict(APPROVED))
    assert outbox.claim(decision_queue.inbox.store, made)
    with pytest.raises(Problem, match="is being sent"):
        decision_queue.discard(made)
    assert decision_queue.undo().reversed == [made]
    assert decision_queue.inbox.case_by_id("case_0").status == PENDING
