"""SQLModel's way into a file: one transaction at a time, and locks between processes."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import cast

import filelock
from sqlalchemy import Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from pinecall_tui.core.files import make_private_folder
from pinecall_tui.store.database import Database


@functools.lru_cache(maxsize=8)
def _engine_of(database: Database) -> Engine:
    # Parameters are callers' words: they stay out of error messages.
    return create_engine(
        "sqlite://", creator=database.connect, poolclass=NullPool, hide_parameters=True
    )


@contextlib.contextmanager
def writing(database: Database) -> Iterator[Session]:
    """All of it is written, or none, and only to a file that has this release's tables."""
    with writing_schema(database) as session:
        database.check_ready(cast(Connection, session.connection().connection.driver_connection))
        yield session


@contextlib.contextmanager
def writing_schema(database: Database) -> Iterator[Session]:
    with database.explained(is_write=True):
        try:
            with Session(_engine_of(database)) as session:
                session.connection().exec_driver_sql("begin immediate")
                yield session
                session.commit()
        except DBAPIError as error:
            raise error.orig or error from None


@contextlib.contextmanager
def locked(path: Path, timeout_s: float = -1) -> Iterator[bool]:
    """Whether the lock was had in time. The system frees it when its owner dies."""
    make_private_folder(path.parent)
    lock = filelock.FileLock(path, mode=0o600)
    try:
        lock.acquire(timeout=timeout_s)
    except filelock.Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
