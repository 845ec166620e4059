"""One SQLite file, through plain sqlite3: quick to import, so reads never wait for SQLModel."""

import contextlib
import itertools
import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import StoreProblem

BUSY_TIMEOUT_S = 10.0
_LEFT_DAMAGED = "is damaged, and was left as it is. Move it away to start a new one."
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# `data_version` counts from the start on each connection, so a stamp also names its connection.
_OPENINGS = itertools.count()


class Database:
    def __init__(self, path: Path, version: int, *, is_disposable: bool) -> None:
        self.path = path
        self.version = version
        # A disposable file reads as empty while it is damaged, and sync builds it again.
        self.is_disposable = is_disposable
        self.is_damaged = False
        self._local = threading.local()

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw", uri=True, timeout=BUSY_TIMEOUT_S, isolation_level=None
        )
        try:
            # Callers' words that are erased must not linger in free pages.
            connection.execute("pragma secure_delete = on")
            connection.execute(f"pragma synchronous = {'normal' if self.is_disposable else 'full'}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _connection(self) -> sqlite3.Connection | None:
        """This thread's own, opened again when another process has replaced the file."""
        try:
            inode = self.path.stat().st_ino
        except FileNotFoundError:
            return None
        if getattr(self._local, "inode", None) != inode:
            self.close()
            self._local.held = _Held(self.connect())
            self._local.inode, self._local.opening = inode, next(_OPENINGS)
        held: _Held = self._local.held
        return held.connection

    def close(self) -> None:
        self._local.held = self._local.inode = None

    def found_version(self) -> int:
        """0 for a file that is missing, or not yet built."""
        with self.explained():
            if connection := self._connection():
                return int(connection.execute("pragma user_version").fetchone()[0])
        return 0

    @property
    def is_ready(self) -> bool:
        return not self.is_damaged and self.found_version() == self.version

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Nothing while the file is not ready."""
        with self.explained():
            if self.is_ready and (connection := self._connection()):
                return connection.execute(sql, parameters).fetchall()
        return []

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def parsed(self, text: str | None) -> Any:
        """Stored JSON, or None. SQLite does not notice damage inside a value."""
        try:
            return None if text is None else json.loads(text)
        except ValueError:
            if not self.is_disposable:
                raise StoreProblem(f"{self.path} {_LEFT_DAMAGED}") from None
            self.is_damaged = True
            return None

    def stamp(self) -> tuple[object, ...]:
        """Changes when another connection has written. Compare it within one thread."""
        return (self.value("pragma data_version"), getattr(self._local, "opening", None))

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.explained(is_write=True):
            if (connection := self._connection()) is None:
                raise StoreProblem(f"{self.path} has gone. Start pinecall-tui again.")
            connection.execute("begin immediate")
            with connection:
                yield connection

    @contextlib.contextmanager
    def explained(self, *, is_write: bool = False) -> Iterator[None]:
        """Turn a failure of the file into a sentence. A fault in our own SQL stays what it is."""
        try:
            yield
        except OSError as error:
            raise StoreProblem(
                f"{self.path} cannot be used: {error.strerror}. "
                "Check its folder, or set PINECALL_TUI_HOME to another."
            ) from None
        except sqlite3.Error as error:
            code = _code_of(error)
            if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                raise
            if code in _DAMAGE and self.is_disposable:
                self.is_damaged = True
                if not is_write:
                    return
            raise StoreProblem(f"{self.path} {self._advice(code, error)}") from None

    def _advice(self, code: int, error: sqlite3.Error) -> str:
        if code in _DAMAGE and self.is_disposable:
            return "is damaged. The next sync builds it again."
        if code in _DAMAGE:
            return _LEFT_DAMAGED
        if code == sqlite3.SQLITE_FULL:
            return "cannot be written: the disk is full. Free some space, then try again."
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return "is locked by another program. Close that one, then try again."
        return f"cannot be used: {error}. Check its permissions and the disk's free space."


def _code_of(error: sqlite3.Error) -> int:
    if code := getattr(error, "sqlite_errorcode", None):
        return int(code) & 0xFF
    # Python's own complaint, with no code: a stored text is not UTF-8.
    return sqlite3.SQLITE_CORRUPT if "decode" in str(error) else sqlite3.SQLITE_ERROR


class _Held:
    """Closes a thread's connection when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        with contextlib.suppress(sqlite3.ProgrammingError):
            self.connection.close()
