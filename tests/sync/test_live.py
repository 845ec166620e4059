import shutil
import time

import pytest

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.gateway import client
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.store import calls, inbox, outbox
from pinecall_tui.sync import events, health, live, whole_list
from tests.support import lines
from tests.support.sessions import decide, session_at
from tests.support.waiting import until


@pytest.fixture
def start(monkeypatch):
    """`start(url, key)`: a session, its running sync, and the list of what that has told."""
    monkeypatch.setattr(live, "POLL_S", 0.1)
    monkeypatch.setattr(live, "WATCH_S", 0.05)
    running, emitted = [], []

    def start_sync(url, key, **config):
        session = session_at(url, key, **config)

        def identify():
            session.identify()
            return session.sync_context

        sync = live.LiveSync(session.sync_context, identify, emitted.append)
        running.append(sync)
        sync.start()
        return session, sync, emitted

    yield start_sync
    for sync in running:
        sync.stop()
    assert [event for event in emitted if isinstance(event, events.Crashed)] == []


def until_state(sync, state):
    return until(lambda: (status := sync.status).state == state and status)


def test_cases_arrive_with_no_feed_and_decisions_go_out_after_an_outage(org, proxy, start):
    session, sync, emitted = start(proxy.url, org.developer)
    until_state(sync, events.LIVE)
    case = org.case()
    until(lambda: inbox.case_by_id(session.store, case["id"]))
    assert not [
        event for event in emitted if isinstance(event, events.Heard) and event.env == "production"
    ]

    before = time.time()
    proxy.go_offline()
    status = until_state(sync, events.OFFLINE)
    assert before - 30 < status.since <= time.time()
    assert "127.0.0.1" in status.problem
    decide(DecisionQueue(InboxView(session)), case, Verdict(APPROVED))
    proxy.go_online()
    until(lambda: any(isinstance(event, events.Flushed) and event.sent for event in emitted))
    assert len(org.cases(APPROVED)) == 1
    assert until_state(sync, events.LIVE).since is None


def test_a_stall_a_sleep_and_a_revoked_key_are_never_called_live(org, proxy, start, monkeypatch):
    def asked(path_part):
        return sum(path_part in path for _, path in list(proxy.requests))

    # No time-out may come to the rescue.
    monkeypatch.setattr(client, "TIMEOUT_S", 600)
    case, key, clock = org.case(), org.production_token, time.time
    session, sync, emitted = start(proxy.url, key, undo_seconds=300, prefetch_calls=False)
    until_state(sync, events.LIVE)
    until(lambda: asked("/v1/events"))
    decide(DecisionQueue(InboxView(session)), case, Verdict(APPROVED))

    for hours in (8, -8):
        with monkeypatch.context() as patch:
            patch.setattr(health, "LATE_S", 0.2)
            polls = asked("status=pending")
            until(lambda polls=polls: asked("status=pending") > polls + 1)
            until(proxy.fall_silent("cases?status=pending").is_set)
            until_state(sync, events.SYNCING)
        feeds = asked("/v1/events")
        monkeypatch.setattr(time, "time", lambda hours=hours: clock() + hours * 3600)
        until(lambda feeds=feeds: asked("/v1/events") > feeds)
        until_state(sync, events.LIVE)
        assert until(lambda: org.cases(APPROVED))

    emitted.clear()
    monkeypatch.setattr(time, "time", clock)
    until(lambda: events.Status(events.SYNCING) in emitted)
    until_state(sync, events.LIVE)
    org.revoke(key)
    assert "pinecall-tui login" in until_state(sync, events.KEY_REFUSED).problem
    decide(DecisionQueue(InboxView(session)), case, Verdict(DISMISSED))
    sync.stop(range(99))
    assert [decision.is_unsent for decision in outbox.decisions(session.store)] == [True]


@pytest.mark.parametrize(("status", "path"), [(429, "status=pending"), (503, "/evals/groups")])
def test_retry_after_quiets_every_job_for_as_long_as_it_asks_and_says_so(
    shared_org, proxy, start, status, path
):
    _, sync, _ = start(proxy.url, shared_org.admin, prefetch_calls=False)
    until_state(sync, events.LIVE)
    proxy.answer(
        status, {"detail": "slow"}, headers={"Retry-After": "600"}, path_part=path, times=1
    )
    sync.nudge("groups")
    assert "600 s" in until_state(sync, events.OFFLINE).problem
    assert sync._poll() > 500
    assert sync._guarded(lambda: pytest.fail("a chore ran"))() is None


def test_a_large_list_is_read_by_a_child_that_then_ends(org, start, monkeypatch):
    children, start_child = [], whole_list.start_child
    monkeypatch.setattr(
        whole_list, "start_child", lambda: children.append(start_child()) or children[-1]
    )
    # The child yields to every other process, which on a busy machine would outlast the test.
    monkeypatch.setattr(whole_list, "NICENESS", 0)
    org.case()
    org.copy_cases(whole_list.LARGE)
    session, sync, _ = start(org.url, org.admin)
    until(lambda: sync.status.state == events.LIVE, 60)
    assert sum(inbox.tallies(session.store).values()) == whole_list.LARGE + 1
    assert [child.returncode for child in children] == [0]

    shutil.rmtree(session.store.cache_folder)
    until(lambda: len(children) == 2)
    sync.stop()
    until(lambda: children[1].returncode)


def test_a_whole_list_that_fails_says_so_until_it_is_read(shared_org, proxy, start):
    proxy.answer(500, {}, path_part="/v1/evals/groups")
    _, sync, _ = start(proxy.url, shared_org.admin)
    assert "Only the waiting cases are live" in until(lambda: sync.status.problem)
    assert sync.status.state == events.SYNCING
    proxy.restore()
    sync.nudge("whole list")
    until(lambda: sync.status == events.Status(events.LIVE))


def test_quitting_and_sync_leave_another_apps_decision_its_delay(org, start, cli):
    org.case()
    org.copy_cases(1, PENDING)
    case, theirs = org.cases()
    session, sync, _ = start(org.url, org.admin, undo_seconds=300)
    until_state(sync, events.LIVE)
    other_app = DecisionQueue(InboxView(session))
    decide(other_app, theirs, Verdict(DISMISSED))
    decision_queue = DecisionQueue(InboxView(session))
    decide(decision_queue, case, Verdict(DISMISSED))
    assert org.cases(DISMISSED) == []
    sync.stop(decision_queue.own_ids)
    assert until(lambda: case["id"] in [sent["id"] for sent in org.cases(DISMISSED)])
    assert cli("sync", "--json").json["unsent"] == 1
    assert other_app.undo().withdrawn
    assert [waiting["id"] for waiting in org.cases(PENDING)] == [theirs["id"]]


def test_a_newer_gateway_and_a_cache_damaged_under_it_are_not_fatal(shared_org, proxy, start):
    def add_fields(reply):
        for case in reply["cases"]:
            case["mood"] = {"is": "new"}

    def add_entry(reply):
        reply["entries"].insert(0, {"seq": 0, "type": "turn.hologram", "data": {"x": 1}})

    proxy.rewrite("/evals/cases", add_fields)
    proxy.rewrite("/events?after", add_entry)
    session, _, _ = start(proxy.url, shared_org.admin)
    store = session.store

    def is_whole():
        waiting = inbox.all_cases(store, status=PENDING)
        has_calls = all(calls.has_call(store, case.source_call) for case in waiting)
        return has_calls and len(inbox.all_cases(store)) == 10

    until(is_whole)
    case = inbox.all_cases(store, status=PENDING)[0]
    assert case.wire["mood"] == {"is": "new"}
    assert calls.cached_call(store, case.source_call).moments

    garbage = store.cache_folder / "garbage"
    garbage.write_bytes(b"not a database" * 500)
    store.cache.rows("pragma wal_checkpoint(truncate)")
    garbage.replace(store.cache.path)
    until(is_whole)
    # Built again by someone else, so that the poll never finds it missing.
    store.cache.is_damaged = True
    store.prepare()
    until(is_whole)


def test_a_member_of_one_agent_stays_live_when_another_agents_case_is_decided(org, start):
    own, other = org.case(), org.case(lines.BILLING_GROUNDED, agent="billing")
    member = org.api(org.lead)("GET", "/v1/whoami")["subject"]
    org.api()("PATCH", f"/v1/members/{member}", {"agents": ["front-desk"]})
    session, sync, emitted = start(org.url, org.lead)
    until_state(sync, events.LIVE)
    org.decide(other, DISMISSED)
    until(lambda: inbox.case_by_id(session.store, other["id"]).status == DISMISSED, 15)
    decision_queue = DecisionQueue(InboxView(session))
    decide(decision_queue, other, Verdict(APPROVED))
    decide(decision_queue, own, Verdict(APPROVED))
    assert [case["id"] for case in until(lambda: org.cases(APPROVED))] == [own["id"]]
    assert "works on front-desk" in outbox.decisions(session.store)[0].problem
    assert events.OFFLINE not in [getattr(event, "state", None) for event in emitted]


def test_monitors_are_read_again_for_a_firing_that_lags_its_score(shared_org, start, monkeypatch):
    reads = []
    monkeypatch.setattr(live, "_FIRINGS_AGAIN_S", 0.05)
    monkeypatch.setattr(live, "pull_monitors", lambda _, env: reads.append(env))
    _, sync, _ = start(shared_org.url, shared_org.developer)
    until(lambda: reads)
    sync._on_feed_entry("sandbox", {"type": "call.score"})
    until(lambda: reads.count("sandbox") > 3)
