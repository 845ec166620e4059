"""Random sessions, kills, and two instances on one store. `benchmarks/` has the long runs."""

import asyncio
import time

from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.store import inbox, writes
from pinecall_tui.store.files import Store
from pinecall_tui.sync import pull
from pinecall_tui.sync.full_pass import run_full_pass
from tests.support.decisions import kills, machine
from tests.support.forks import open_forks
from tests.support.pilot import open_app
from tests.support.sessions import made_case, offline_session, session_at
from tests.support.terminal import in_terminal


def test_no_decision_is_lost_doubled_or_applied_to_what_was_not_seen(org):
    tally = machine.play(org, seeds=[1], sessions=3, steps=35)
    assert tally["writes"], tally


def test_the_next_sync_repairs_what_a_kill_left(org):
    landed = kills.play(org, seed=1, kinds=["flush", "flush", "first_sync"], cases=4)
    assert len(list(landed)) == 3


def test_an_instance_that_saw_damage_keeps_what_another_has_built_since():
    ours = offline_session(made_case(1)).store
    theirs = Store(ours.cache_folder, ours.data_folder)
    ours.cache.is_damaged = theirs.cache.is_damaged = True
    theirs.prepare()
    writes.save_cases(theirs, [made_case(2)], time.time())
    ours.prepare()
    assert [case.id for case in inbox.all_cases(ours)] == ["case_2"]


def test_a_sync_starts_over_when_another_instance_builds_the_cache_again(shared_org, monkeypatch):
    session = session_at(shared_org.url, shared_org.admin, prefetch_calls=False)
    theirs, pull_groups = (
        Store(session.store.cache_folder, session.store.data_folder),
        pull.pull_groups,
    )

    def rebuild_once(context):
        monkeypatch.setattr(pull, "pull_groups", pull_groups)
        theirs.cache.is_damaged = True
        theirs.prepare()
        return pull_groups(context)

    monkeypatch.setattr(pull, "pull_groups", rebuild_once)
    assert run_full_pass(session.sync_context).cases == len(shared_org.cases())


async def test_an_app_and_verbs_share_a_first_start_the_outbox_and_a_rebuild(org, proxy):
    org.case()
    org.copy_cases(4, PENDING)
    cases = org.cases()
    with open_forks(proxy.url, org.admin) as forks:
        forks.start([["sync"]] * 2)
        assert [run.code for run in forks.finish()] == [0, 0]
        async with open_app(org, url=proxy.url) as user:
            await user.sees("Waiting 5")
            with user.context.store.cache.transaction() as connection:
                connection.execute("pragma user_version = 99")
            forks.start([["sync"], ["cases", "dismiss", cases[-1]["name"]]])
            await user.until(lambda: user.context.store.cache.is_ready and "▌" in user.screen)
            await user.sees("Waiting 4")
            await user.press("a", "a")
            assert [run.code for run in forks.finish()] == [0, 0]
            await user.sees("Waiting 2", "Nightly 2", "● live")
            await user.has_sent_everything()
            kills.check_integrity(user.context.store)
    assert sum(method == "PATCH" for method, _ in proxy.requests) == 3
    assert [len(org.cases(status)) for status in (APPROVED, DISMISSED)] == [2, 1]


async def test_two_apps_on_one_cache_see_each_others_decisions_and_send_each_once(org, proxy):
    org.case()
    org.copy_cases(3, PENDING)
    async with open_app(org, url=proxy.url, config={"undo_seconds": 300}) as first:
        await first.sees("Waiting 4")
        await first.press("a")
        with in_terminal(proxy.url, org.admin) as second:
            await asyncio.to_thread(second.wait_for, "1 unsent")
            second.type("d")
            await first.sees("Waiting 2", "Nightly 1", "Dismissed 1")
            second.type("q")
            assert await asyncio.to_thread(second.wait) == 0
        await first.press("d")
        await first.sees("already dismissed")
        await first.press("d")
    assert sum(method == "PATCH" for method, _ in proxy.requests) == 3
    assert [len(org.cases(status)) for status in (APPROVED, DISMISSED)] == [1, 2]
