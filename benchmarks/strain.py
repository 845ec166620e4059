"""Keys while the gateway is far away, and while a large sync fills the cache."""

import shutil
import statistics

from benchmarks.bench import LARGE, PRESSES, Row, connect, time_keys
from benchmarks.inbox import DECISIONS
from pinecall_tui.store import inbox as cached
from tests.support.pty_child import DOWN, UP

FAR_S = 0.5


def measure_far(bench):
    """With no undo delay, so that earlier decisions are on their way as the next are made."""
    inbox = bench.far_inbox()
    inbox.configure(undo_seconds=0)
    waiting = inbox.org.cases("pending")

    def measure():
        inbox.sync()
        bench.proxy.delay(FAR_S)
        with inbox.app() as (app, _):
            connect(app)
            moved, decided = time_keys(app, [DOWN] * PRESSES), time_keys(app, "a" * DECISIONS)
            bench.proxy.restore()
        inbox.sync()
        still_waiting = {case["id"] for case in inbox.org.cases("pending")}
        assert len(still_waiting) == len(waiting) - DECISIONS
        for case in waiting:
            if case["id"] not in still_waiting:
                inbox.org.decide(case, "pending")
        return {
            Row(f"Moving, the gateway {FAR_S * 1000:.0f} ms away", "key", 2): moved,
            Row(f"Deciding, the gateway {FAR_S * 1000:.0f} ms away", "key", 2): decided,
        }

    bench.beside_floor(measure)


def press_while_syncing(app, store):
    """Each key's times from when the list is asked for until all is cached; the child's peak."""
    times, child_mib = {DOWN: [], "a": [], "u": [], UP: []}, 0
    while sum(cached.tallies(store).values()) < LARGE:
        for key, taken in times.items():
            # A short wait for quiet: the counts in the tabs repaint by themselves meanwhile.
            taken.extend(filter(None, [app.time_key(key, quiet_s=0.03)]))
            app.drain(0.1, 0.1)
            child_mib = max(child_mib, app.children_peak_mib())
    return times, child_mib


def measure_syncing(bench):
    inbox = bench.inbox(LARGE)

    def measure():
        store = inbox.store
        shutil.rmtree(store.cache_folder)
        shutil.rmtree(store.marks_folder)
        with inbox.app() as (app, _):
            app.drain(0.3, 1)
            times, child_mib = press_while_syncing(app, store)
            connect(app)
            app_mib = app.peak_mib()
        moves, during = times[DOWN] + times[UP], f"during a first sync of {LARGE:,} cases"
        return {
            Row(f"Moving, {during}", "key", 2): statistics.median(moves),
            Row(f"Deciding, {during}", "key", 2): statistics.median(times["a"]),
            Row("The same decisions, 9 in 10 within", "key"): statistics.quantiles(
                times["a"], n=10
            )[-1],
            Row("Memory of the app, after that sync", "memory", 3): app_mib,
            Row("Peak memory of that sync's child", "memory", 3.5): child_mib,
        }

    bench.beside_floor(measure)
