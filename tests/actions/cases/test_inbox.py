import time

from pinecall_tui.actions.cases.decision_queue import Sitting
from pinecall_tui.actions.cases.inbox import Desk
from pinecall_tui.models.cases import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.decisions import Verdict
from pinecall_tui.models.query import Query, parse_query
from pinecall_tui.store import outbox, writes
from tests.support.sessions import made_case, offline_session

CASES = [
    made_case(1, "A cleaning", status=APPROVED),
    made_case(2, "A filling"),
    made_case(3, "A cleaning"),
    made_case(4, "A fee", judge="consent", agent="billing"),
]


def numbers(desk, status, typed=""):
    query = parse_query(typed)
    seqs = desk.seqs(status, query)
    shown = [desk.case_in(seqs, index) for index in range(len(seqs))]
    assert desk.count(status, query) == len(shown)
    assert all(case.status == status for case in shown)
    return [int(case.id[5:]) for case in shown]


def test_unsent_decisions_move_cases_between_lists_counts_and_searches():
    desk = Desk(offline_session(*CASES))
    assert numbers(desk, PENDING) == [4, 3, 2]
    Sitting(desk).decide(CASES[2:], Verdict(APPROVED))
    assert (numbers(desk, PENDING), numbers(desk, APPROVED)) == ([2], [4, 3, 1])
    assert numbers(desk, APPROVED, "clean") == [3, 1]
    assert numbers(desk, PENDING, "clean") == numbers(desk, APPROVED, "status:waiting") == []
    assert desk.case_by_id("case_3").decided_by == "m_ana"
    assert desk.waiting_by_agent() == {"front-desk": 1}
    assert desk.waiting_by_group() == {"grp_grounded": {"case_2"}}
    desk.session.agent = "billing"
    assert (numbers(desk, APPROVED), numbers(desk, APPROVED, "a")) == ([4], [4])
    assert desk.waiting_by_agent() == {}


def test_the_last_of_several_decisions_shows_and_a_reopened_case_waits():
    desk = Desk(offline_session(*CASES))
    sitting = Sitting(desk)
    sitting.decide([CASES[0]], Verdict(PENDING))
    for status in (APPROVED, DISMISSED):
        sitting.decide([desk.case_by_id("case_2")], Verdict(status))
    assert [numbers(desk, one) for one in (PENDING, APPROVED, DISMISSED)] == [[4, 3, 1], [], [2]]
    assert desk.waiting_by_group()["grp_grounded"] == {"case_1", "case_3"}


def test_a_list_changes_only_at_a_refresh():
    desk = Desk(offline_session(*CASES))
    assert numbers(desk, PENDING) == [4, 3, 2]
    writes.save_cases(desk.store, [made_case(5)], time.time())
    assert numbers(desk, PENDING) == [4, 3, 2]
    desk.refresh()
    assert numbers(desk, PENDING) == [5, 4, 3, 2]


def test_a_cache_that_was_built_again_is_read_again():
    desk = Desk(offline_session(*CASES))
    assert numbers(desk, PENDING) == [4, 3, 2]
    desk.store.close()
    writes.save_cases(desk.store, [made_case(5)], time.time())
    desk.refresh()
    assert numbers(desk, PENDING) == [5, 4, 3, 2]
    desk.store.cache.path.unlink()
    desk.store.prepare()
    desk.refresh()
    assert numbers(desk, PENDING) == []


def test_a_key_press_counts_a_decision_once_when_it_has_just_been_sent():
    cases = [made_case(number) for number in range(3)]
    sitting = Sitting(desk := Desk(session := offline_session(*cases)))
    [sent] = sitting.decide(cases[:1], Verdict(APPROVED))
    writes.save_cases(session.store, [made_case(0, status=APPROVED)], time.time())
    outbox.remove(session.store, sent)
    sitting.decide(cases[1:2], Verdict(APPROVED))
    assert [desk.count(status, Query()) for status in (PENDING, APPROVED)] == [1, 2]
