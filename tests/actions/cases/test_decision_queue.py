import time

import pytest

from pinecall_tui.actions.cases.decision_queue import Sitting
from pinecall_tui.actions.cases.inbox import Desk
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.decisions import CONFLICT, Verdict
from pinecall_tui.store import outbox, writes
from tests.support.sessions import made_case, offline_session

CASES = [made_case(number) for number in range(3)]


@pytest.fixture
def sitting():
    return Sitting(Desk(offline_session(*CASES, undo_seconds=5)))


def test_undo_takes_back_one_key_press_at_a_time_even_after_a_restart(sitting):
    sitting.decide(CASES[:2], Verdict(APPROVED))
    sitting.decide(CASES[2:], Verdict(DISMISSED))
    assert sitting.tally == {APPROVED: 2, DISMISSED: 1}
    assert [one.case_id for one in sitting.undo().withdrawn] == ["case_2"]
    assert sitting.tally == {APPROVED: 2}
    later = Sitting(Desk(offline_session()))
    assert len(later.undo().withdrawn) == 2
    assert later.desk.decisions == []
    with pytest.raises(Problem, match="nothing to undo"):
        later.undo()


def test_a_case_decided_since_it_was_drawn_is_a_conflict_at_once(sitting):
    theirs = made_case(0, status=DISMISSED, decided_by="m_ben")
    writes.save_cases(sitting.desk.store, [theirs], time.time())
    assert sitting.decide([CASES[0]], Verdict(DISMISSED)) == []
    (made,) = sitting.decide([CASES[0]], Verdict(APPROVED))
    assert (made.state, made.found_by) == (CONFLICT, "m_ben")
    assert sitting.desk.case_by_id("case_0").status == DISMISSED
    assert not sitting.tally
    sitting.discard(made)
    assert sitting.desk.decisions == []
    assert not sitting.can_undo


def test_a_decision_is_kept_while_the_cache_is_gone(sitting):
    sitting.desk.store.cache.path.unlink()
    sitting.decide([CASES[0]], Verdict(APPROVED))
    assert [one.is_unsent for one in sitting.desk.decisions] == [True]


def test_one_on_its_way_cannot_be_discarded_and_undo_queues_its_reversal(sitting):
    (made,) = sitting.decide([CASES[0]], Verdict(APPROVED))
    assert outbox.claim(sitting.desk.store, made)
    with pytest.raises(Problem, match="on its way"):
        sitting.discard(made)
    assert sitting.undo().reversed == [made]
    assert sitting.desk.case_by_id("case_0").status == PENDING
