"""Key to paint with three simulations playing side by side, against the same screen at rest."""

import statistics
import time
from contextlib import contextmanager

from benchmarks.bench import COMMAND, PRESSES, SMALL, connect, report_pairs
from tests.support.model import Model
from tests.support.pty_child import Child

AGENT, PERSONAS = "front-desk", ("aa-one", "aa-three", "aa-two")
# Wide enough for the three transcripts.
SIZE = (160, 48)
GOAL = "I ask " + '"Anything on Monday?" ' * 14
# Each caller then speaks about twice a second, and lasts for all the presses.
CALLER_S = 0.4
TARGET = 2


def see(app, keys, words):
    """Milliseconds from the keys until the words are painted."""
    app.output, app.started = b"", time.perf_counter()
    app.type(keys)
    return app.wait_for(words)


def time_moves(app):
    """The transcripts repaint by themselves, so a move is painted when its pane has the mark."""
    moves = []
    for key, persona in [("j", PERSONAS[1]), ("k", PERSONAS[0])] * PRESSES:
        moves.append(see(app, key, f"▸ {persona}"))
        app.drain(0.05, 0.05)
    return statistics.median(moves)


@contextmanager
def open_simulations(inbox):
    app = Child([COMMAND, "--agent", AGENT], SIZE, inbox.environment)
    try:
        connect(app)
        see(app, "4", PERSONAS[0])
        see(app, "[" if "[Past]" in app.text() else "]", "No simulation")
        yield app
    finally:
        app.stop()


def measure_round(inbox):
    with open_simulations(inbox) as app:
        see(app, "r", PERSONAS[-1])
        see(app, " j j \r", "free_slots")
        playing = time_moves(app)
        # A move repaints the list only in part, so another tab and back shows its title.
        see(app, "]", "[Past]")
        see(app, "[", "[Live: ")
        if "[Live: 3 running]" not in app.text():
            raise RuntimeError("A simulation ended before the presses did. Raise CALLER_S.")
        app.wait_for("Live: 3 ended", 120)
        app.drain(1.5, 10)
        return playing, time_moves(app)


def measure_simulations(bench):
    inbox = bench.inbox(SMALL)
    inbox.org.hold()
    for name in PERSONAS:
        persona = {"goal": GOAL, "style": "Brief."}
        inbox.org.api()("PUT", f"/v1/agents/{AGENT}/personas/{name}", persona)
    model = Model(bench.gateway)
    model.delay(CALLER_S, "caller")
    try:
        rounds = [measure_round(inbox) for _ in range(bench.rounds)]
    finally:
        model.restore()
    name = "Moving among three live simulations (floor: the same three, finished)"
    report_pairs(name, rounds, "ms", TARGET)
