"""Verbs that need no gateway, from their launch to their end, on a terminal."""

import statistics
import time

from benchmarks.bench import COMMAND, SIZE, SMALL, Row
from tests.support.pty_child import Child

TARGETS = {"--help": 0.5, "cases --offline --status waiting": None}
REPEATS = 3


def time_verb(words, env):
    child = Child([COMMAND, *words.split()], SIZE, env)
    code = child.wait()
    taken_ms = (time.perf_counter() - child.started) * 1000
    child.stop()
    assert code == 0, child.text()
    return taken_ms


def measure_verbs(bench):
    env = bench.inbox(SMALL).environment

    def measure():
        return {
            Row(f"`{words}`, {SMALL:,} cases", "launch", target): statistics.median(
                time_verb(words, env) for _ in range(REPEATS)
            )
            for words, target in TARGETS.items()
        }

    bench.beside_floor(measure)
