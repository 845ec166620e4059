"""Cutting a suite into parts, against a clock that stands in for the gateway's."""

import random
from collections import Counter

import pytest

from pinecall_tui.models.runs.run_parts import PART_S, Backlog

DEADLINE = "the run passed its 15 minute deadline and was stopped"
BUSY = "the org has used 2 of its 2 concurrent calls in the sandbox"


def goldens(*names):
    return [{"name": name, "turns": [{"say": "Hello"}]} for name in names]


def ended(part, seconds_of):
    """As the gateway plays it: model by model, until the deadline."""
    rows, clock, error = [], 0.0, None
    for model, golden in ((model, golden) for model in part.models for golden in part.goldens):
        clock += seconds_of(golden["name"], model)
        if clock > 900:
            clock, error = 900.0, DEADLINE
            break
        rows.append({"golden": golden["name"], "model": model})
    times = {"started_at": 0.0, "finished_at": clock}
    return times | {
        "status": "failed" if error else "done",
        "error": error,
        "matrix": {"runs": rows},
    }


def play_all(backlog, seconds_of):
    parts = []
    while backlog:
        part = backlog.next_part()
        assert len(part.models) <= 8 and len(part.goldens) * len(part.models) <= 200
        parts.append(ended(part, seconds_of))
        backlog.record(part, parts[-1])
    return parts


def sizes(parts):
    return [len(part["matrix"]["runs"]) for part in parts]


def test_a_slow_suite_is_played_whole_in_short_parts():
    parts = play_all(Backlog(goldens("slow"), ["declared"], 60), lambda *_: 18)
    assert sizes(parts) == [10, *[5] * 10]
    assert {part["finished_at"] for part in parts[1:]} == {PART_S}


@pytest.mark.parametrize(("calls", "wanted"), [(10, [10]), (50, [10, 40]), (200, [10, 40, 150])])
def test_a_fast_suite_takes_few_parts(calls, wanted):
    backlog = Backlog(goldens(*map(str, range(calls))), ["declared"], 1)
    assert sizes(play_all(backlog, lambda *_: 0.5)) == wanted


@pytest.mark.parametrize("seed", range(20))
def test_every_call_is_played_once_whatever_the_pace(seed):
    chance = random.Random(seed)
    names = [f"g{number}" for number in range(chance.randint(1, 30))]
    models = [f"p/m{number}" for number in range(chance.randint(1, 11))]
    repeat = chance.randint(1, 4)
    backlog = Backlog(goldens(*names), models, repeat)
    parts = play_all(backlog, lambda *_: chance.choice([0.1, 0.1, 0.1, 20, 500]))
    plays = Counter((row["golden"], row["model"]) for p in parts for row in p["matrix"]["runs"])
    assert (len(plays), set(plays.values())) == (len(names) * len(models) * repeat, {1})


def test_a_call_that_never_ends_is_left_out_and_a_second_ends_the_suite():
    def seconds_of(name, model):
        return 1000 if name.startswith("hangs") else 1

    assert sizes(play_all(Backlog(goldens("hangs", "a", "b"), ["m"], 1), seconds_of)) == [0, 2]
    assert sizes(play_all(Backlog(goldens("hangs"), ["m"], 50), seconds_of)) == [0, 0]


@pytest.mark.parametrize(
    ("error", "goes_on"),
    [
        (BUSY, True),
        ("the org has used 0 of its 0 concurrent calls in the sandbox", False),
        ("the org has used 9 of its 9 minutes in the sandbox", False),
        ("the gateway stopped mid-run", False),
    ],
)
def test_only_a_failure_that_passes_is_played_again(error, goes_on):
    backlog = Backlog(goldens("a"), ["m"], 1)
    backlog.record(backlog.next_part(), {"status": "failed", "error": error, "started_at": 0.0})
    assert bool(backlog) == goes_on
