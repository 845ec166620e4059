"""Comparing runs."""

from dataclasses import replace

import pytest

from pinecall_tui.actions.runs.compare import (
    count_changes,
    diff_runs,
    exit_code_of,
    moved_checks,
    runs_before,
    stored_runs_before,
)
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.store.run_writes import save_run
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.runs.diff import change_spans, diff_report
from pinecall_tui.views.runs.prompt_diff import prompt_diff_lines
from tests.support.made_logs import conversation, crash, made_call
from tests.support.made_runs import made_run, repeated_run
from tests.support.sessions import offline_session


@pytest.mark.parametrize(
    ("was", "now", "kind", "moved", "code"),
    [
        ("held", "broken", "newly broken", [("held", "broken")], 1),
        ("broken", "held", "fixed", [("broken", "held")], 0),
        ("broken", "broken", "still broken", [], 0),
        ("held", "held", "still held", [], 0),
        (None, "held", "added", [], 0),
        (None, "broken", "added", [("not measured", "broken")], 1),
        ("held", None, "removed", [("held", "not measured")], 2),
        ("held", "outage", "not compared", [("held", "not measured")], 2),
        ("outage", "held", "not compared", [], 0),
        ("broken", "unchecked", "not compared", [("broken", "not measured")], 2),
    ],
)
def test_each_change_has_its_kind_its_moved_checks_and_its_exit_code(was, now, kind, moved, code):
    diff = diff_runs(
        *(made_run(n, {"a": side} if side else {}) for n, side in enumerate([was, now]))
    )
    assert [change.kind for change in diff.changes] == [kind]
    assert [(check.was, check.now) for check in moved_checks(diff)] == moved
    assert exit_code_of(diff) == code


def test_a_run_whose_logs_were_not_read_shows_what_broke_since_but_never_a_fix():
    unread, broken = replace(made_run(1, {"a": "held"}), evidence={}), made_run(2, {"a": "broken"})
    assert [change.kind for change in diff_runs(unread, broken).changes] == ["newly broken"]
    assert [change.kind for change in diff_runs(broken, unread).changes] == ["not compared"]


def test_a_crash_is_a_check_that_breaks_and_is_fixed():
    held = made_run(1, {"a": "held"})
    log = made_call(crash(), *conversation("Hello.")).log
    crashed = replace(held, evidence={"call_1_0": Evidence(log)})
    assert exit_code_of(diff_runs(held, crashed)) == 1
    assert [(c.metric, c.now) for c in moved_checks(diff_runs(crashed, held))] == [("call", "held")]


def test_models_are_compared_apart_and_a_flaky_cell_has_broken():
    before = made_run(1, {"a@x": "broken", "b@x": "held", "a@y": "held"})
    after = made_run(2, {"b@x": "held", "a@x": "held", "a@y": "held", "a (repeat 2)@y": "broken"})
    diff = diff_runs(before, after)
    assert [(change.model, change.golden, change.kind) for change in diff.changes] == [
        ("x", "a", "fixed"),
        ("x", "b", "still held"),
        ("y", "a", "newly broken"),
    ]
    assert [(check.model, check.now) for check in moved_checks(diff)] == [
        ("x", "held"),
        ("y", "broken"),
    ]
    assert "".join(text for text, _ in change_spans(diff.tally)) == "▼1 broke ▲1 fixed"


def test_the_run_before_is_the_newest_that_measured_the_most_of_the_same_cells():
    suite = {"a": "held", "b": "held"}
    runs = [
        made_run(1, suite),
        made_run(2, suite),
        made_run(3, {"a": "held"}),
        made_run(4, suite, agent="billing"),
        made_run(5, {"a": "outage", "b": "outage"}),
        made_run(6, {"a@x": "held"}),
        made_run(7, suite),
    ]
    runs = [RunSummary.of(run) for run in runs]
    found = ["".join(before.id[-1] for before in runs_before(run, runs)) for run in runs]
    assert found == ["", "1", "2", "", "2", "", "2"]


def test_a_golden_is_compared_with_the_last_test_that_has_it_however_many_proofs_came_since():
    store = offline_session().store
    newest = made_run(99, {"a": "held", "b": "held", "c": "held", "d": "held"})
    for run in [
        made_run(1, {"c": "held"}),
        made_run(2, {"c": "broken"}),
        made_run(3, {"c": "outage"}),
        made_run(4, {"a": "held", "b": "held"}),
        *(repeated_run(n, dict.fromkeys("abcd", "h"), purpose="shrink") for n in range(5, 60)),
        newest,
    ]:
        save_run(store, run)
    before, *older = stored_runs_before(store, newest)
    diff = diff_runs(before, newest, older)
    assert [(change.golden, change.kind, change.before_run.id) for change in diff.changes][:2] == [
        ("c", "fixed", "run_2"),
        ("d", "added", "run_4"),
    ]
    assert count_changes(store, RunSummary.of(newest)) == diff.tally


@pytest.mark.parametrize(
    ("was", "now", "kind", "said", "code"),
    [
        (("h", 1), ("b", 1), "newly broken", "one play each time, so it may be luck", 1),
        (("hhhhh", 1), ("hhhhb", 1), "newly broken", "held 5 of 5, then 4 of 5: may be luck", 1),
        (("bbbbb", 1), ("hhhhh", 1), "fixed", "held 0 of 5, then 5 of 5: beyond chance", 0),
        (("hhhhb", 1), ("bbbbb", 1), "still broken", "then 0 of 5: beyond chance", 1),
        (("hhbbb", 1), ("bbbbb", 1), "still broken", "then 0 of 5: may be luck", 0),
        (("hhhhh", 0.8), ("hhhhb", 0.8), "still held", "then 4 of 5: may be luck", 0),
        (("hhhhb", 0.8), ("hhhbb", 0.8), "newly broken", "then 3 of 5: may be luck", 1),
        (("hhhhb", 1), ("hhhhb", 0.8), "still held", "the later run's --min-held 0.8", 0),
    ],
)
def test_a_diff_says_whether_a_change_is_beyond_chance(was, now, kind, said, code):
    sides = enumerate([was, now])
    diff = diff_runs(
        *(repeated_run(n, {"a": plays}, min_held=share) for n, (plays, share) in sides)
    )
    assert (diff.tally, exit_code_of(diff)) == ({kind: 1}, code)
    assert said in plain_text(diff_report(diff, lambda change: []))


def told(before, after):
    sides = (
        Side(
            title, "call", "sandbox", prompt=blocks and [{"name": n, "text": t} for n, t in blocks]
        )
        for title, blocks in (("Before", before), ("After", after))
    )
    lines = prompt_diff_lines(*sides, "Not yet.")
    return ["".join(text for text, _ in (*line.gutter, *line.spans)) for line in lines]


def test_a_prompt_diff_keeps_a_little_context_and_never_calls_an_unread_prompt_the_same():
    rules = "\n".join(map(str, range(9)))
    before = [("identity", rules), ("tools", "t"), ("view", "v")]
    after = [("identity", rules.replace("6", "six")), ("knowledge", "k"), ("view", "v")]
    assert told(before, after) == [
        *("prompt block identity changed", "  ⋯ 4 lines the same", "  4", "  5", "- 6", "+ six"),
        *("  7", "  8", "prompt block knowledge added", "+ k", "prompt block tools removed", "- t"),
    ]
    assert told(before, before)[0].startswith("The prompts are the same")
    assert told(before, [*before, ("view", "booked")])[0].startswith("The prompts began the same")
    assert told(None, after) == ["No prompt to compare for before. Not yet."]
    assert "has no prompt" in told([], [])[0]
