"""Paging through calls, and what an erasure does to the cache."""

from contextlib import closing

from pinecall_tui.models.calls.call_lists import CallFilter
from pinecall_tui.store.call_lists import cached_list
from pinecall_tui.store.calls import has_call
from pinecall_tui.sync import calls
from pinecall_tui.sync.pull import pull_call
from tests.support.sessions import files_containing, session_at


def test_erased_calls_leave_the_cache_and_do_not_end_the_list(org, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 2)
    unlisted = org.chat("Hello, I am Quillon.", env="sandbox")
    oldest, third, second, newest = (org.chat("Hello, I am Zebedee.") for _ in range(4))
    wanted = CallFilter("production")
    with closing(session_at(org.url, org.admin)) as session:
        context, store = session.sync_context, session.store
        store.prepare()

        def cached():
            return [row.id for row in cached_list(store, wanted).rows]

        calls.pull_newest(context, wanted)
        pull_call(context, newest, "production")
        pull_call(context, unlisted, "sandbox")
        org.api(env="production")("DELETE", f"/v1/calls/{second}")
        calls.pull_older(context, wanted)
        assert cached() == [newest, third, oldest]
        calls.pull_newest(context, wanted)
        assert cached() == [newest, third, oldest]

        org.api(env="production")("DELETE", f"/v1/calls/{newest}")
        org.api()("DELETE", f"/v1/calls/{unlisted}")
        assert files_containing(store, "Quillon")
        assert calls.recheck_calls(context)
        assert cached() == [third, oldest]
        assert not has_call(store, newest)
        assert not files_containing(store, "Quillon")
        assert not files_containing(store, "Zebedee")
