"""What each release stored opens whole. A file under `released/` is never edited, only added."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.store import outbox, runs, specs
from pinecall_tui.store.files import STATE_VERSION, Store
from tests.support.made_runs import answered

RELEASED = Path(__file__).with_name("released")


def columns_of(store):
    tables = store.state.rows("select name from sqlite_master where type = 'table'")
    listing = "select name, type from pragma_table_info(?)"
    return {name: sorted(store.state.rows(listing, [name])) for (name,) in tables}


@pytest.mark.parametrize("version", range(1, STATE_VERSION + 1))
def test_a_released_state_opens_whole(version, tmp_path):
    old, fresh = Store(tmp_path, tmp_path), Store(tmp_path / "new", tmp_path / "new")
    with closing(sqlite3.connect(old.state.path)) as connection:
        connection.executescript((RELEASED / f"state-{version}.sql").read_text())
    old.prepare_state()
    fresh.prepare_state()

    assert columns_of(old) == columns_of(fresh), "raise STATE_VERSION, and add a step"
    [decision] = outbox.decisions(old)
    assert decision.is_unsent
    assert decision.verdict == Verdict("dismissed", ("grounded",), "It was on the list")
    [run] = runs.list_runs(old, "sandbox")
    # The first format kept nothing of a call's log, so its runs wait for theirs to be read.
    assert (run.tally, run.setup.version) == ({"log not read": 1}, 2)
    assert answered(run).has_held
    [result] = specs.spec_results(old, "sandbox")
    assert result.turns[0].tools[0].arguments == {"day": "monday"}
