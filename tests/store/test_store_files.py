import sqlite3
import time
from contextlib import closing

import pytest

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.models.cases.case import APPROVED
from pinecall_tui.models.cases.decisions import Decision, Verdict
from pinecall_tui.store import inbox, outbox, writes
from pinecall_tui.store.schema import migrations
from tests.support.sessions import files_of, made_case, offline_session

UNSENT = Decision("case_1", "front-desk", "production", None, "pending", None, Verdict(APPROVED), 0)


@pytest.fixture
def store():
    store = offline_session(made_case(1)).store
    outbox.add(store, [UNSENT])
    return store


def run_sql(database, sql):
    database.close()
    with closing(sqlite3.connect(database.path, isolation_level=None)) as connection:
        connection.execute(sql)


def test_both_files_are_in_wal_mode_and_every_file_is_private(store):
    assert store.cache.value("pragma journal_mode") == "wal"
    assert store.state.value("pragma journal_mode") == "wal"
    store.mark_fetched("anything")
    modes = {path.name: path.stat().st_mode & 0o777 for path in files_of(store)}
    assert {"cache.db-wal", "cache.db-shm", "state.db-wal", "state.db-shm"} <= modes.keys()
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize(
    "damage",
    [
        lambda cache: cache.path.write_bytes(b"not a database" * 500),
        lambda cache: cache.path.write_bytes(b""),
        lambda cache: cache.path.unlink(),
        lambda cache: run_sql(cache, "pragma user_version = 99"),
    ],
    ids=["garbage", "empty", "deleted", "another schema"],
)
def test_a_damaged_cache_reads_as_empty_and_is_built_again_beside_the_outbox(store, damage):
    store.mark_fetched("anything")
    store.close()
    damage(store.cache)
    assert inbox.all_cases(store) == []
    with pytest.raises(StoreProblem):
        writes.save_cases(store, [made_case(2)], time.time())
    store.prepare()
    writes.save_cases(store, [made_case(2)], time.time())
    assert [case.id for case in inbox.all_cases(store)] == ["case_2"]
    assert store.fetched_at("anything") is None
    assert [decision.case_id for decision in outbox.decisions(store)] == ["case_1"]


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_damage_inside_a_row_counts_as_damage(store, filler):
    store.close()
    path = store.cache.path
    path.write_bytes(path.read_bytes().replace(b'"golden"', filler * 8))
    assert inbox.case_by_id(store, "case_1") is None
    assert not store.cache.is_ready


def test_a_damaged_state_is_named_and_left_as_it_is(store):
    store.close()
    store.state.path.write_bytes(b"not a database" * 500)
    with pytest.raises(StoreProblem, match=r"state\.db is damaged, and was left"):
        store.prepare()
    assert store.state.path.read_bytes() == b"not a database" * 500


def test_a_state_from_a_newer_release_is_left_untouched(store):
    run_sql(store.state, "pragma user_version = 99")
    before = store.state.path.read_bytes()
    for use in (
        store.prepare,
        lambda: outbox.add(store, [UNSENT]),
        lambda: outbox.withdraw(store, [1]),
    ):
        with pytest.raises(StoreProblem, match="newer pinecall-tui"):
            use()
    store.close()
    assert store.state.path.read_bytes() == before


def test_a_migration_runs_its_step_once_and_keeps_the_rows(store, monkeypatch):
    def add_column(connection):
        connection.exec_driver_sql("alter table outbox add column mood text default 'calm'")

    monkeypatch.setitem(migrations.STATE_STEPS, store.state.version, add_column)
    store.state.version += 1
    # Even before sync has run: an upgrade must not hide what is unsent.
    assert [decision.case_id for decision in outbox.decisions(store)] == ["case_1"]
    store.prepare()
    assert store.state.rows("select case_id, mood from outbox") == [("case_1", "calm")]


def test_a_migration_that_fails_changes_nothing(store, monkeypatch):
    def fail_halfway(connection):
        connection.exec_driver_sql("delete from outbox")
        raise ZeroDivisionError

    monkeypatch.setitem(migrations.STATE_STEPS, store.state.version, fail_halfway)
    store.state.version += 1
    with pytest.raises(ZeroDivisionError):
        store.prepare()
    store.state.version -= 1
    assert len(outbox.decisions(store)) == 1
