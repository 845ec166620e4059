"""Bringing the files to this release: the cache is built anew, the state is carried over."""

import contextlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from sqlalchemy import Connection

from pinecall_tui.store.database import Database
from pinecall_tui.store.engine import locked, writing_schema
from pinecall_tui.store.schema.tables import SEARCH_INDEX, CacheTable, StateTable


def _to_version_2(connection: Connection) -> None:
    connection.exec_driver_sql(
        "alter table run_parts add column evidence VARCHAR not null default '{}'"
    )


# The step under N takes format N to N + 1. A table that is merely new needs no step.
STATE_STEPS: dict[int, Callable[[Connection], None]] = {1: _to_version_2}


def migrate_state(state: Database) -> None:
    with state.explained(is_write=True), locked(state.path.with_name("schema.lock")):
        if (found := state.found_version()) >= state.version:
            return
        # SQLite gives the log files the mode of the main one. Opening a file that exists would
        # drop this process's locks on it when it is closed.
        if not state.path.exists():
            state.path.touch(mode=0o600)
        _use_log(state)
        with writing_schema(state) as session:
            connection = session.connection()
            for version in range(found or state.version, state.version):
                if step := STATE_STEPS.get(version):
                    step(connection)
            StateTable.metadata.create_all(connection)
            connection.exec_driver_sql(f"pragma user_version = {state.version}")


def rebuild_cache(cache: Database, stale_folders: Iterable[Path]) -> None:
    with cache.explained(is_write=True), locked(cache.path.with_name("schema.lock")):
        if cache.is_ready:
            return
        # Made while the old one is there, so that it cannot get that one's inode.
        draft = Database(cache.path.with_suffix(".new"), cache.version, is_disposable=True)
        _remove_files(draft)
        draft.path.touch(mode=0o600)
        cache.close()
        for folder in stale_folders:
            shutil.rmtree(folder, ignore_errors=True)
        _remove_files(cache)
        with writing_schema(draft) as session:
            connection = session.connection()
            CacheTable.metadata.create_all(connection)
            connection.exec_driver_sql(SEARCH_INDEX)
            connection.exec_driver_sql(f"pragma user_version = {cache.version}")
        _use_log(draft)
        draft.path.rename(cache.path)
        cache.is_damaged = False


def _remove_files(database: Database) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{database.path}{suffix}").unlink(missing_ok=True)


def _use_log(database: Database) -> None:
    with contextlib.closing(database.connect()) as connection:
        connection.execute("pragma journal_mode = wal")
