"""The app left alone: what it costs, and what a sync that finds nothing new does."""

import time

from benchmarks.bench import SMALL, connect, report
from pinecall_tui.store import documents

IDLE_S = 60
WHOLE_LIST_EVERY_S = 600
# Long enough for the app to start and go quiet before the whole list is due.
DUE_IN_S = 15


def cache_state(store):
    """SQLite's count of others' commits, and what the file system says of the files."""
    files = (store.cache.path, store.cache.path.with_name("cache.db-wal"))
    return store.cache.stamp(), [(file.stat().st_mtime_ns, file.stat().st_size) for file in files]


def measure_idle(bench):
    inbox = bench.inbox(SMALL)
    inbox.sync()
    store, began = inbox.store, time.time()
    inbox.date_whole_list(began - WHOLE_LIST_EVERY_S + DUE_IN_S)
    with inbox.app() as (app, _):
        connect(app)
        # The oldest cases: their ages are days, and do not tick over while we watch.
        app.type("]G")
        app.drain(2, 5)
        app.output, before = b"", cache_state(store)
        own_s, children_s = app.cpu_s()
        app.drain(IDLE_S, IDLE_S)
        own_s, children_s = (
            now - then for now, then in zip(app.cpu_s(), (own_s, children_s), strict=True)
        )
        painted, has_written = len(app.output), cache_state(store) != before
    assert store.fetched_at(documents.WHOLE_LIST) > began, "the whole list was not read again"
    written = "a write" if has_written else "no write"
    report(
        "A minute of polls and a whole sync, nothing changed",
        f"{written}, {painted} bytes painted",
        target="none",
        is_met=not (has_written or painted),
    )
    share = own_s / IDLE_S + children_s / WHOLE_LIST_EVERY_S
    of_child = f"{children_s / WHOLE_LIST_EVERY_S:.2%} of it the sync child's"
    report(
        "Idle, connected", f"{share:.2%} of a core, {of_child}", target="1%", is_met=share < 0.01
    )
