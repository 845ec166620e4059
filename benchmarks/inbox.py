"""The inbox: launch, keys, search and memory."""

from benchmarks.bench import PRESSES, time_keys
from benchmarks.terminal import DOWN


def connect(app):
    app.wait_for("● live")
    app.drain(1.5, 10)


def decide_and_undo(app):
    decided = time_keys(app, "a" * 10)
    for _ in range(10):
        app.time_key("u")
    return decided


def search(app):
    app.time_key("/")
    typed = time_keys(app, "cleaning eur")
    app.time_key("\x1b", quiet_s=0.3)
    return typed


def measure_inbox(bench, cases):
    def measure():
        with bench.app() as (app, frame_ms):
            connect(app)
            moved, decided = time_keys(app, [DOWN] * PRESSES), decide_and_undo(app)
            app.time_key("]")
            return {
                (f"Launch to the first frame, {cases:,} cases", "launch", 1.3): frame_ms,
                (f"Moving, with the preview, {cases:,} cases", "key", 2): moved,
                (f"Deciding, {cases:,} cases", "key", 2): decided,
                (f"Search, key to results, {cases:,} cases", "key", 3): search(app),
                (f"Memory, connected, {cases:,} cases", "memory", 3): app.peak_mib(),
            }

    bench.grow_to(cases)
    bench.beside_floor(measure)
