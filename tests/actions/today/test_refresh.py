"""What keeping Today up to date costs the gateway and the disk."""

import pytest

from pinecall_tui.actions.today.refresh import BUSY_S, IDLE_S, TodayKeeper
from pinecall_tui.core.errors import Problem
from pinecall_tui.store.today import cached_headline
from tests.support import lines
from tests.support.made_days import wait_until_counted
from tests.support.sessions import session_at


class Kept:
    def __init__(self, org, proxy):
        self.now, self.proxy = 0, proxy
        self.session = session_at(proxy.url, org.admin)
        self.session.store.prepare()
        self.keeper = TodayKeeper(self.session, lambda: self.now)

    def requests_after(self, seconds):
        self.now += seconds
        self.proxy.requests.clear()
        self.keeper.step()
        return [path.partition("?")[0] for _, path in self.proxy.requests]


def test_it_reads_for_a_call_and_otherwise_seldom_and_writes_only_news(org, proxy):
    org.chat(lines.GROUNDED)
    wait_until_counted(org, 1)
    kept = Kept(org, proxy)
    store = kept.session.store
    kept.requests_after(0)
    assert list(cached_headline(store).verdicts) == ["front-desk"]

    written = store.cache.stamp()
    assert kept.requests_after(IDLE_S - 1) == []
    assert kept.requests_after(1) == ["/v1/insights", "/v1/monitors", *["/v1/insights/series"] * 2]
    assert kept.requests_after(0) == [] and store.cache.stamp() == written

    org.chat(lines.TOOL_FAILS)
    wait_until_counted(org, 2)
    kept.keeper.note_call("production", "front-desk")
    assert kept.requests_after(BUSY_S - 1) == []
    assert "/v1/insights/tools" in kept.requests_after(1)
    assert [phrase.words for phrase in cached_headline(store).phrases] == ["free_slots failed"]
    kept.keeper.note_call("sandbox", "front-desk")
    assert kept.requests_after(BUSY_S) == []

    # A read just after the call may have come before the gateway counted it.
    kept.keeper.note_call("production", "front-desk")
    assert [bool(kept.requests_after(wait)) for wait in (0, BUSY_S, BUSY_S)] == [True, True, False]


def test_a_read_that_fails_is_tried_again_after_a_while(org, proxy):
    kept = Kept(org, proxy)
    proxy.answer(500, {}, path_part="/insights")
    with pytest.raises(Problem):
        kept.requests_after(0)
    proxy.restore()
    assert kept.requests_after(1) == []
    assert cached_headline(kept.session.store) is None
    assert kept.requests_after(BUSY_S) == [] and kept.keeper.problem
    assert kept.requests_after(BUSY_S) and cached_headline(kept.session.store)
    kept.requests_after(0)
    assert kept.keeper.problem is None
