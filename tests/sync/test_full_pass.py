import time

import pytest

from pinecall_tui.actions.cases.decide_now import why_unreadable
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.core.errors import Unreachable
from pinecall_tui.models.cases.case import APPROVED, PENDING
from pinecall_tui.models.query import parse_query
from pinecall_tui.store import calls, erasure, inbox
from pinecall_tui.sync import pull
from pinecall_tui.sync.full_pass import run_full_pass
from tests.support import lines
from tests.support.sessions import files_containing, session_at


def test_a_pass_reads_each_call_in_its_environment_and_stores_no_key(shared_org):
    session = session_at(shared_org.url, shared_org.admin)
    store, report = session.store, run_full_pass(session.sync_context)
    assert (report.cases, report.waiting, report.calls_read) == (10, 8, 8)
    assert [case.wire for case in inbox.all_cases(store)] == shared_org.cases()
    read = [calls.cached_call(store, c.source_call) for c in inbox.all_cases(store, status=PENDING)]
    assert all(call.moments for call in read)
    assert {call.env for call in read} == {"sandbox", "production"}
    assert len(inbox.search_cases(store, parse_query("book_visit"))) == 1
    assert files_containing(store, shared_org.admin) == []


def test_a_second_pass_writes_nothing(shared_org):
    session = session_at(shared_org.url, shared_org.admin)
    store = session.store
    run_full_pass(session.sync_context)
    before = store.cache.stamp()
    assert not run_full_pass(session.sync_context).has_changed
    assert not (polled := pull.pull_waiting(session.sync_context)).has_changed
    assert pull.pull_waiting(session.sync_context, polled) == polled
    assert store.cache.stamp() == before


def test_the_same_reply_is_saved_again_after_another_write_to_the_cache(shared_org):
    session = session_at(shared_org.url, shared_org.admin, prefetch_calls=False)
    store = session.store
    run_full_pass(session.sync_context)
    polled = pull.pull_waiting(session.sync_context)
    newest = inbox.all_cases(store, status=PENDING)[0]
    erasure.erase_cases(store, [newest.id], time.time())
    assert pull.pull_waiting(session.sync_context, polled).has_changed
    assert inbox.case_by_id(store, newest.id) == newest


def test_what_always_fails_is_named_and_the_rest_is_read(cli, shared_org, proxy):
    bad, limited = (case["source_call"] for case in shared_org.cases(PENDING)[:2])
    proxy.answer(500, {}, path_part=bad)
    proxy.answer(429, {"detail": "a quota"}, path_part=limited)
    proxy.answer(200, {"personas": 3}, path_part="billing/personas")
    ran = cli("sync", "--json", url=proxy.url)
    assert (ran.code, ran.json["cases"], ran.json["calls_read"]) == (2, 10, 6)
    personas = [f"billing's personas in {env}" for env in ("sandbox", "production")]
    assert {unread["what"] for unread in ran.json["left"]} == {bad, limited, *personas}

    proxy.restore()
    proxy.answer(500, {}, path_part=bad)
    ran = cli("sync", url=proxy.url)
    assert "1 call read" in ran.out
    assert f"Could not read {bad}. The gateway failed (HTTP 500)" in ran.out


def test_a_gateway_that_goes_away_in_mid_pass_ends_it(shared_org, proxy):
    context = session_at(proxy.url, shared_org.admin).sync_context
    proxy.answer(502, {})
    proxy.rewrite("/evals/", lambda reply: reply)
    with pytest.raises(Unreachable):
        run_full_pass(context)
    assert [path for _, path in proxy.requests[-2:]] == ["/v1/members", "/v1/whoami"]


def test_no_call_is_read_when_the_config_says_so(shared_org, proxy):
    report = run_full_pass(
        session_at(proxy.url, shared_org.admin, prefetch_calls=False).sync_context
    )
    assert report.waiting == 8
    assert [path for _, path in proxy.requests if "/calls/" in path] == []


def test_damage_deep_in_the_cache_is_repaired_by_one_pass(shared_org):
    session = session_at(shared_org.url, shared_org.admin, prefetch_calls=False)
    run_full_pass(session.sync_context)
    page = session.store.cache.value("select rootpage from sqlite_master where name = 'cases'")
    session.close()
    with session.store.cache.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    again = session_at(shared_org.url, shared_org.admin, prefetch_calls=False)
    assert run_full_pass(again.sync_context).cases == len(inbox.all_cases(again.store)) == 10


def test_an_unreadable_call_says_why_until_access_is_granted(org):
    in_production = org.case()
    org.hold(org.admin)
    in_a_corner = org.case(env="sandbox")
    session = session_at(org.url, org.developer)
    assert run_full_pass(session.sync_context).calls_read == 0

    def why(case):
        return why_unreadable(session, inbox.case_by_id(session.store, case["id"]))

    assert "no production access" in why(in_production)
    assert why(in_a_corner) == pull.NOT_YOURS
    org.api()("PATCH", f"/v1/members/{session.identity.actor}", {"production": True})
    session.identify()
    assert run_full_pass(session.sync_context).calls_read == 1
    assert why(in_production) is None


def test_what_is_erased_or_forgotten_leaves_no_byte(org):
    words = ["Zebulonia", "Quixotrix", "Wyvernhoe"]
    erased, forgotten, approved = (org.case(f"{lines.GROUNDED} I am {word}.") for word in words)
    session = session_at(org.url, org.admin)
    run_full_pass(session.sync_context)
    org.decide(approved, APPROVED)
    assert all(files_containing(session.store, word) for word in words)

    org.api(env="production")("DELETE", f"/v1/calls/{erased['source_call']}")
    org.api()("DELETE", f"/v1/evals/cases/{forgotten['id']}")
    pull.pull_waiting(session.sync_context)
    assert [bool(files_containing(session.store, word[1:])) for word in words] == [
        False,
        False,
        True,
    ]
    org.api(env="production")("DELETE", f"/v1/calls/{approved['source_call']}")
    run_full_pass(session.sync_context)
    assert files_containing(session.store, words[2][1:]) == []


@pytest.mark.parametrize("prefetch", [True, False])
def test_at_the_cap_dropped_calls_are_listed_until_they_are_erased(org, prefetch):
    org.case()
    org.copy_cases(49, PENDING)
    dropped = org.chat(lines.PROMISES)
    session = session_at(org.url, org.admin, prefetch_calls=prefetch)
    report, inbox = run_full_pass(session.sync_context), InboxView(session)
    assert report.waiting == inbox.cap == 50
    assert [(row.id, row.env) for row in inbox.not_kept()] == [(dropped, "production")]
    assert report.calls_read == (2 if prefetch else 0)
    reason = inbox.not_kept()[0].reason[:30]
    assert files_containing(session.store, reason)

    org.api(env="production")("DELETE", f"/v1/calls/{dropped}")
    run_full_pass(session.sync_context)
    assert inbox.not_kept() == files_containing(session.store, reason) == []


def test_a_call_that_is_refused_does_not_keep_an_erased_one_cached(org, proxy):
    refused, erased = org.chat("Thanks, bye."), org.chat("Thanks, bye. I am Zebulonia.")
    session = session_at(proxy.url, org.admin)
    run_full_pass(session.sync_context)
    for call in (refused, erased):
        pull.pull_call(session.sync_context, call, "production")
    org.api(env="production")("DELETE", f"/v1/calls/{erased}")
    proxy.answer(403, {"detail": "not one of your agents"}, path_part=refused)
    for path_part in ("/sessions", "/members", "/evals/groups"):
        proxy.answer(403, {"detail": "not for you"}, path_part=path_part)
    assert run_full_pass(session.sync_context).left == {}
    assert not calls.has_call(session.store, erased)
