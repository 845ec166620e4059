"""The inbox at rest, small and large: launch, keys, search and memory."""

import time

from benchmarks.bench import (
    LARGE,
    PRESSES,
    SMALL,
    TODAYS_LINE,
    Row,
    connect,
    report_pairs,
    time_keys,
)
from tests.support.pty_child import DOWN

DECISIONS = 10
LAUNCH, MOVING, DECIDING, MEMORY = 1.15, 0.75, 1.2, 2.4


def decide_and_undo(app, key="a"):
    decided = time_keys(app, key * DECISIONS)
    for _ in range(DECISIONS):
        app.time_key("u")
    return decided


def search(app):
    app.time_key("/")
    typed = time_keys(app, "cleaning eur")
    app.time_key("\x1b", quiet_s=0.3)
    return typed


def memory_row(cases):
    return Row(f"Memory, connected, {cases:,} cases", "memory", MEMORY)


def measure_round(bench, cases):
    inbox = bench.inbox(cases)
    inbox.date_whole_list(time.time())
    with inbox.app(TODAYS_LINE) as (app, frame_ms):
        connect(app)
        metrics = {
            Row(f"Launch, with Today's line, {cases:,} cases", "launch", LAUNCH): frame_ms,
            Row(f"Moving, {cases:,} cases", "key", MOVING): time_keys(app, [DOWN] * PRESSES),
            Row(f"Deciding, {cases:,} cases", "key", DECIDING): decide_and_undo(app),
        }
        # Nightly has all but the few that wait.
        app.time_key("]")
        if cases == LARGE:
            metrics |= {
                Row("Moving in the tab that holds them", "key", MOVING): time_keys(
                    app, [DOWN] * PRESSES
                ),
                Row("Deciding in the tab that holds them", "key", DECIDING): decide_and_undo(
                    app, "d"
                ),
            }
        metrics[Row(f"Search, key to results, {cases:,} cases", "key", 3)] = search(app)
        return metrics | {memory_row(cases): app.peak_mib()}


def measure_inbox(bench):
    for cases in (LARGE, SMALL):
        bench.inbox(cases)
    rounds = bench.beside_floor(lambda: measure_round(bench, SMALL) | measure_round(bench, LARGE))
    pairs = [(found[memory_row(LARGE)], found[memory_row(SMALL)]) for found in rounds]
    report_pairs(f"Memory at {LARGE:,} cases (floor: ours at {SMALL:,})", pairs, "MiB", 1.1)
