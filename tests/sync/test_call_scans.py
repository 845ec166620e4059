"""Finding calls by what the gateway cannot filter, through pages of two calls."""

import time
from contextlib import closing

import pytest

from pinecall_tui import gateway
from pinecall_tui.models.calls.call_lists import CallFilter, parse_filter
from pinecall_tui.store.call_lists import cached_list
from pinecall_tui.sync import call_scans, calls
from tests.support import lines
from tests.support.sessions import session_at


@pytest.fixture
def context(org, proxy, monkeypatch):
    monkeypatch.setattr(gateway.calls, "MOST_A_PAGE", 2)
    monkeypatch.setattr(call_scans, "ASKS_A_STEP", 1)
    with closing(session_at(proxy.url, org.admin)) as session:
        session.store.prepare()
        yield session.sync_context


def found(context, wanted):
    wanted = parse_filter(wanted, "production", None) if isinstance(wanted, str) else wanted
    calls.pull_newest(context, wanted)
    while calls.pull_older(context, wanted):
        pass
    return [row.id for row in cached_list(context.store, wanted).rows]


def test_each_filter_finds_its_calls_beyond_the_first_page(org, proxy, context):
    both, promised = org.chat(*lines.TWO_JUDGES), org.chat(lines.PROMISES)
    settings = {"config": {"knowledge": "We open at nine."}}
    org.api(env="production")("PUT", "/v1/agents/front-desk/settings", settings)
    split = time.time()
    guessed, passed = org.chat(lines.GROUNDED), org.chat(*lines.HOLDS)
    assert found(context, "verdict:broken") == [guessed, promised, both]
    assert found(context, "verdict:passed") == [passed]
    assert found(context, CallFilter("production", since=split)) == [passed, guessed]
    assert not any(path.endswith(("/events", "/settings")) for _, path in proxy.requests)
    assert found(context, "judge:promises") == [promised, both]
    assert found(context, "version:1 judge:grounded") == [both]
    assert found(context, "version:2") == [passed, guessed]
    asked = [path for _, path in proxy.requests if path.endswith("/settings")]
    assert len(asked) == len(set(asked)) == 4


def test_a_scan_takes_in_new_calls_and_loses_erased_ones(org, context):
    def erase(call):
        org.api(env="production")("DELETE", f"/v1/calls/{call}")

    oldest, second, edge, newest = (org.chat("Hello.") for _ in range(4))
    wanted = CallFilter("production", since=1)
    calls.pull_newest(context, wanted)
    erase(edge)
    assert found(context, wanted) == [newest, second, oldest]
    added = org.chat("Hello.")
    assert found(context, wanted) == [added, newest, second, oldest]
    erase(oldest)
    assert calls.recheck_calls(context)
    assert found(context, wanted) == [added, newest, second]


def test_with_prefetch_off_a_scan_reads_no_log_and_counts_what_it_could_not_check(org, proxy):
    org.chat(lines.GROUNDED)
    wanted = CallFilter("production", judges="grounded")
    with closing(session_at(proxy.url, org.admin, prefetch_calls=False)) as session:
        session.store.prepare()
        assert found(session.sync_context, wanted) == []
        assert cached_list(session.store, wanted).scan.unchecked == 1
    assert not any(path.endswith("/events") for _, path in proxy.requests)
