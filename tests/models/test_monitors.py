"""A monitor's value, against numbers worked out by hand."""

import pytest

from pinecall_tui.models.monitors import METRICS, Rule


def day(calls, e2e, llm, judges, **sums):
    stages = [{"stage": "llm", "median_s": llm[0], "turns": llm[1]}]
    stages += [{"stage": "tts", "median_s": 9, "turns": 9}]
    judges = [
        {"name": str(at), "held": judge[0], "judged": judge[1]} for at, judge in enumerate(judges)
    ]
    return {"calls": calls, "e2e_median_s": e2e, "stages": stages, "judges": judges, **sums}


EMPTY = {"calls": 0}
DAYS = [
    day(99, 9, (9, 9), [(0, 99)], escalated=99, spend_usd=99, tools_ran=99, tools_failed=99),
    day(1, 4, (1, 6), [(1, 1), (0, 1)], escalated=1, spend_usd=0.5, tools_ran=2, tools_failed=1),
    *[EMPTY] * 4,
    day(4, None, (None, 5), []),
    day(3, 2, (3, 2), [(3, 3)], spend_usd=1, tools_ran=8),
]


def rule(metric, window=7):
    return Rule("it", metric, True, 1, window, None)


def test_every_metric_over_its_window():
    assert {name: rule(name).value_of(DAYS) for name in METRICS} == pytest.approx(
        {
            "calls": 8,
            "spend_usd": 1.5,
            "escalated_rate": 1 / 8,
            "held_rate": 4 / 5,
            "tool_failure_rate": 1 / 10,
            "e2e_median_s": (4 * 1 + 2 * 3) / 4,
            "llm_median_s": (1 * 6 + 3 * 2) / 8,
        }
    )
    assert rule("calls").history_of(DAYS, 3) == [None, 104, 8]


def test_no_data_is_not_zero():
    quiet = {name: rule(name, 1).value_of([EMPTY]) for name in [*METRICS, "a newer metric"]}
    assert {name for name, value in quiet.items() if value is not None} == {"calls", "spend_usd"}
    assert rule("calls").value_of([]) is None
