import time

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.models.query import Query, parse_query
from pinecall_tui.store import outbox, writes
from tests.support.sessions import made_case, offline_session

CASES = [
    made_case(1, "A cleaning", status=APPROVED),
    made_case(2, "A filling"),
    made_case(3, "A cleaning"),
    made_case(4, "A fee", judge="consent", agent="billing"),
]


def numbers(inbox, status, typed=""):
    query = parse_query(typed)
    seqs = inbox.seqs(status, query)
    shown = [inbox.case_in(seqs, index) for index in range(len(seqs))]
    assert inbox.count(status, query) == len(shown)
    assert all(case.status == status for case in shown)
    return [int(case.id[5:]) for case in shown]


def test_unsent_decisions_move_cases_between_lists_counts_and_searches():
    inbox = InboxView(offline_session(*CASES))
    assert numbers(inbox, PENDING) == [4, 3, 2]
    DecisionQueue(inbox).decide(CASES[2:], Verdict(APPROVED))
    assert (numbers(inbox, PENDING), numbers(inbox, APPROVED)) == ([2], [4, 3, 1])
    assert numbers(inbox, APPROVED, "clean") == [3, 1]
    assert numbers(inbox, PENDING, "clean") == numbers(inbox, APPROVED, "status:waiting") == []
    assert inbox.case_by_id("case_3").decided_by == "m_ana"
    assert inbox.waiting_by_agent() == {"front-desk": 1}
    assert inbox.waiting_by_group() == {"grp_grounded": {"case_2"}}
    inbox.session.agent = "billing"
    assert (numbers(inbox, APPROVED), numbers(inbox, APPROVED, "a")) == ([4], [4])
    assert inbox.waiting_by_agent() == {}


def test_the_last_of_several_decisions_shows_and_a_reopened_case_waits():
    inbox = InboxView(offline_session(*CASES))
    decision_queue = DecisionQueue(inbox)
    decision_queue.decide([CASES[0]], Verdict(PENDING))
    for status in (APPROVED, DISMISSED):
        decision_queue.decide([inbox.case_by_id("case_2")], Verdict(status))
    assert [numbers(inbox, status) for status in (PENDING, APPROVED, DISMISSED)] == [
        [4, 3, 1],
        [],
        [2],
    ]
    assert inbox.waiting_by_group()["grp_grounded"] == {"case_1", "case_3"}


def test_a_list_changes_only_at_a_refresh():
    inbox = InboxView(offline_session(*CASES))
    assert numbers(inbox, PENDING) == [4, 3, 2]
    writes.save_cases(inbox.store, [made_case(5)], time.time())
    assert numbers(inbox, PENDING) == [4, 3, 2]
    inbox.refresh()
    assert numbers(inbox, PENDING) == [5, 4, 3, 2]


def test_a_cache_that_was_built_again_is_read_again():
    inbox = InboxView(offline_session(*CASES))
    assert numbers(inbox, PENDING) == [4, 3, 2]
    inbox.store.close()
    writes.save_cases(inbox.store, [made_case(5)], time.time())
    inbox.refresh()
    assert numbers(inbox, PENDING) == [5, 4, 3, 2]
    inbox.store.cache.path.unlink()
    inbox.store.prepare()
    inbox.refresh()
    assert numbers(inbox, PENDING) == []


def test_a_key_press_counts_a_decision_once_when_it_has_just_been_sent():
    cases = [made_case(number) for number in range(3)]
    decision_queue = DecisionQueue(inbox := InboxView(session := offline_session(*cases)))
    [sent] = decision_queue.decide(cases[:1], Verdict(APPROVED))
    writes.save_cases(session.store, [made_case(0, status=APPROVED)], time.time())
    outbox.remove(session.store, sent)
    decision_queue.decide(cases[1:2], Verdict(APPROVED))
    assert [inbox.count(status, Query()) for status in (PENDING, APPROVED)] == [1, 2]


def test_since_and_version_narrow_a_list_and_its_unsent_decisions():
    ages = {1: 3 * 86400, 2: 7200, 12: 60}
    cases = [made_case(n, created_at=time.time() - s, source_version=n) for n, s in ages.items()]
    inbox = InboxView(offline_session(*cases))
    assert numbers(inbox, PENDING, "since:1d") == [12, 2]
    assert numbers(inbox, PENDING, "since:1h much") == [12]
    assert numbers(inbox, PENDING, "version:1") == [1]
    assert numbers(inbox, PENDING, "version:v1,v2 since:2d") == [2]
    DecisionQueue(inbox).decide(cases, Verdict(APPROVED))
    assert numbers(inbox, APPROVED, "since:1d") == [12, 2]
