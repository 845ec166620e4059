from concurrent.futures import ThreadPoolExecutor

import pytest

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.core.errors import KeyRefused, Unreachable
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import CONFLICT, REFUSED, WAITING, Verdict
from pinecall_tui.store import outbox
from pinecall_tui.sync.flush import GONE, Flusher
from tests.support.decisions.ledger import counted_labels
from tests.support.sessions import decide, flush_due, session_at, synced_queue

APPROVE, DISMISS = Verdict(APPROVED), Verdict(DISMISSED)
JUDGE_WRONG = Verdict(DISMISSED, ("grounded",), "It is on the price list.")


def waiting_cases(org, number):
    org.case()
    org.copy_cases(number - 1, PENDING)
    return org.cases(PENDING)


def patches(proxy):
    return [path for method, path in proxy.requests if method == "PATCH"]


def status_of(org, case):
    return next(wire["status"] for wire in org.cases() if wire["id"] == case["id"])


def test_a_decision_waits_for_undo_and_a_later_undo_reopens(org, proxy):
    case = org.case()
    decision_queue = synced_queue(proxy.url, org.admin, undo_seconds=300)
    decide(decision_queue, case, JUDGE_WRONG)
    assert not flush_due(decision_queue)
    assert decision_queue.undo().withdrawn
    flusher = Flusher(decision_queue.inbox.session.sync_context)
    assert not flusher.flush(lambda _: True)
    assert patches(proxy) == []

    decide(decision_queue, case, JUDGE_WRONG)
    flusher.flush(lambda _: True)
    assert status_of(org, case) == DISMISSED
    assert decision_queue.undo().reversed
    assert flush_due(decision_queue).sent
    assert (status_of(org, case), counted_labels(org)) == (PENDING, 1)
    assert decision_queue.inbox.case_by_id(case["id"]).status == PENDING


def test_decisions_outlast_no_network_a_refused_key_and_a_restart_and_arrive_once(org, proxy):
    cases = waiting_cases(org, 4)
    decision_queue = synced_queue(proxy.url, org.admin)
    proxy.go_offline()
    for case in cases:
        decide(decision_queue, case, APPROVE)
    with pytest.raises(Unreachable):
        flush_due(decision_queue)
    proxy.go_online()
    proxy.answer(401, {"detail": "this key opens nothing here"}, times=1)
    with pytest.raises(KeyRefused):
        flush_due(decision_queue)
    assert [decision.state for decision in outbox.decisions(decision_queue.inbox.store)] == [
        WAITING
    ] * 4
    decision_queue.inbox.session.close()

    flushers = [Flusher(session_at(proxy.url, org.admin).sync_context) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda flusher: flusher.flush(lambda _: True, wait_s=20), flushers))
    assert sum(len(result.sent) for result in results) == 4
    assert patches(proxy) == [f"/v1/evals/cases/{case['id']}" for case in cases]
    assert len(org.cases(APPROVED)) == 4


def test_a_lost_request_or_reply_is_retried_unless_a_colleague_has_decided_since(org, proxy):
    cases = waiting_cases(org, 3)
    decision_queue = synced_queue(proxy.url, org.admin)

    def lose(case, verdict):
        decide(decision_queue, case, verdict)
        proxy.lose_reply("PATCH", case["id"])
        (failed,) = flush_due(decision_queue).failed
        decision_queue.retry(failed)

    lose(cases[0], APPROVE)
    assert len(flush_due(decision_queue).sent) == len(patches(proxy)) == 1
    assert decision_queue.inbox.decisions == []
    lose(cases[2], APPROVE)
    org.decide(cases[2], PENDING, org.qa)
    assert flush_due(decision_queue).conflicts

    # A label that never arrived leaves its case as it was, so there is no doubt.
    decide(decision_queue, cases[1], JUDGE_WRONG)
    proxy.answer(500, {"detail": "it never arrived"}, method="PATCH", times=1)
    decision_queue.retry(*flush_due(decision_queue).failed)
    assert len(flush_due(decision_queue).sent) == counted_labels(org) == 1
    assert [status_of(org, case) for case in cases] == [APPROVED, DISMISSED, PENDING]


@pytest.mark.parametrize(
    ("verdict", "lost"), [(JUDGE_WRONG, ("PATCH", "/cases/")), (APPROVE, ("POST", "/calibration"))]
)
def test_a_label_with_no_reply_replaces_a_colleagues_only_when_asked(
    org, proxy, cli, verdict, lost
):
    case, api = org.case(), org.api(org.lead, "production")
    decision_queue = synced_queue(proxy.url, org.admin, label_approvals=True)
    decide(decision_queue, case, verdict)
    proxy.lose_reply(*lost)
    decision_queue.retry(*flush_due(decision_queue).failed)

    def agreed():
        return api("GET", "/v1/evals/calibration")["judges"][0]["agreed"]

    ours = agreed()
    theirs = {"call": case["source_call"], "judge": "grounded", "held": verdict is APPROVE}
    api("POST", "/v1/evals/calibration", theirs)
    (conflict,) = flush_due(decision_queue).conflicts
    assert (conflict.is_in_doubt, agreed()) == (True, 1 - ours)
    assert "your label may not have arrived" in cli("sync", url=proxy.url).out

    decision_queue.retry(conflict)
    assert flush_due(decision_queue).sent
    assert agreed() == ours


def test_a_decision_that_the_gateway_fails_on_blocks_only_its_own_case(org, proxy, cli):
    failing, healthy = waiting_cases(org, 2)
    decision_queue = synced_queue(proxy.url, org.admin)
    proxy.answer(500, {"detail": "a bad row"}, method="PATCH", path_part=failing["id"])
    for case, verdict in ((failing, APPROVE), (failing, DISMISS), (healthy, APPROVE)):
        decide(decision_queue, case, verdict)
    ran = cli("sync", "--json", url=proxy.url)
    assert (ran.code, ran.json["sent"], ran.json["unsent"]) == (2, 1, 2)
    assert "a bad row" in ran.json["failed"][0]["reason"]
    assert [status_of(org, case) for case in (failing, healthy)] == [PENDING, APPROVED]
    assert len(patches(proxy)) == 2

    for decision in outbox.decisions(decision_queue.inbox.store):
        decision_queue.discard(decision)
    assert decision_queue.inbox.decisions == []


def test_a_colleagues_earlier_decision_is_kept_until_overruled(org):
    opposed, agreed = waiting_cases(org, 2)
    decision_queue = synced_queue(org.url, org.admin)
    decide(decision_queue, opposed, APPROVE)
    decide(decision_queue, agreed, APPROVE)
    colleague = org.decide(opposed, DISMISSED, org.qa)["decided_by"]
    org.decide(agreed, APPROVED, org.qa)
    flushed = flush_due(decision_queue)
    assert (len(flushed.conflicts), len(flushed.agreed), flushed.sent) == (1, 1, [])
    (conflict,) = decision_queue.inbox.decisions
    assert (conflict.state, conflict.found_by) == (CONFLICT, colleague)
    assert (
        decision_queue.inbox.case_by_id(opposed["id"]).status
        == status_of(org, opposed)
        == DISMISSED
    )

    decision_queue.retry(conflict)
    assert flush_due(decision_queue).sent
    assert (status_of(org, opposed), decision_queue.inbox.decisions) == (APPROVED, [])


def test_refusals_are_kept_and_do_not_block_a_chain_of_decisions(org):
    barred, forgotten, chained = waiting_cases(org, 3)
    decision_queue = synced_queue(org.url, org.developer)
    decide(decision_queue, barred, JUDGE_WRONG)
    decide(decision_queue, forgotten, APPROVE)
    for status in (APPROVED, DISMISSED, PENDING, APPROVED):
        decide(decision_queue, chained, Verdict(status))
    org.api()("DELETE", f"/v1/evals/cases/{forgotten['id']}")
    assert len(flush_due(decision_queue).sent) == 4
    assert (status_of(org, barred), status_of(org, chained)) == (PENDING, APPROVED)
    first, second = DecisionQueue(InboxView(decision_queue.inbox.session)).inbox.decisions
    assert (first.state, second.state, second.problem) == (REFUSED, REFUSED, GONE)
    assert "no production access" in first.problem
    assert decision_queue.tally == {APPROVED: 1}
