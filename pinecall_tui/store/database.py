"""One SQLite file, through plain sqlite3: quick to import, so reads never wait for SQLModel."""

import contextlib
import errno
import itertools
import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pinecall_tui.core.errors import StoreProblem

T = TypeVar("T")
BUSY_TIMEOUT_S = 10.0
# Takes a JSON array as one parameter, so a list of any length fits.
IN_LIST = "in (select value from json_each(?))"
_LEFT_DAMAGED = "is damaged, and was left as it is. Move it away to start a new one."
_FULL = "cannot be written: the disk is full. Free some space, then try again."
_READ_ONLY = "cannot be written: its folder is read-only. Change that, then try again."
_ADVICE_BY_ERRNO: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _READ_ONLY,
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_NO_ROOM_FOR_A_LOG = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR)
# `data_version` counts from the start on each connection, so a stamp also names its connection.
_OPENINGS = itertools.count()


class Database:
    def __init__(self, path: Path, version: int, *, is_disposable: bool) -> None:
        self.path = path
        self.version = version
        # A disposable file reads as empty while it is damaged, and sync builds it again.
        self.is_disposable = is_disposable
        self._damaged_inode: int | None = None
        self._local = threading.local()

    @property
    def is_damaged(self) -> bool:
        """No longer, once any process has put a new file in its place."""
        if self._damaged_inode and self._damaged_inode != self._inode():
            self._damaged_inode = None
        return self._damaged_inode is not None

    @is_damaged.setter
    def is_damaged(self, is_so: bool) -> None:
        self._damaged_inode = self._inode() if is_so else None

    def _inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError as error:
            if self.is_disposable or isinstance(error, FileNotFoundError):
                return None
            raise

    def _open(self, how: str) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{self.path.as_uri()}?{how}", uri=True, timeout=BUSY_TIMEOUT_S, isolation_level=None
        )

    def _has_log(self) -> bool:
        try:
            return Path(f"{self.path}-wal").stat().st_size > 0
        except OSError:
            return False

    def connect(self) -> sqlite3.Connection:
        if not self.is_disposable and self._has_log():
            # One that may write folds the log into the file as it closes, whoever's file it is.
            with contextlib.closing(self._open("mode=ro")) as reader:
                self._version_in(reader)
        inode, connection = self._inode(), self._open("mode=rw")
        try:
            # Callers' words that are erased must not linger in free pages.
            connection.execute("pragma secure_delete = on")
            connection.execute(f"pragma synchronous = {'normal' if self.is_disposable else 'full'}")
        except sqlite3.Error:
            connection.close()
            if self._inode() in (inode, None):
                raise
        if self._inode() == inode:
            return connection
        # Replaced meanwhile: this would be the old file, with the new one's log.
        connection.close()
        return self.connect()

    def _connection(self) -> sqlite3.Connection:
        """This thread's own, opened again when another process has replaced the file."""
        inode = self._inode()
        if inode is None or getattr(self._local, "inode", None) != inode:
            self.close()
            self._local.opened = _ThreadConnection(connection := self.connect())
            # Each thread would grow a cache of 2 MB with a large org, of what the system caches.
            connection.execute("pragma cache_size = -256")
            self._local.inode, self._local.opening = inode, next(_OPENINGS)
        opened: _ThreadConnection = self._local.opened
        return opened.connection

    def close(self) -> None:
        self._local.opened = self._local.inode = None

    def _read(self, read: Callable[[sqlite3.Connection], T], nothing: T) -> T:
        with self.explained():
            try:
                return read(self._connection()) if self._inode() else nothing
            except sqlite3.Error as error:
                if self._inode() is None:
                    return nothing
                if _code_of(error) not in _NO_ROOM_FOR_A_LOG or self._has_log():
                    raise
            # With no log the file is whole, so it can be read where nothing can be written.
            with contextlib.closing(self._open("immutable=1")) as connection:
                return read(connection)
        return nothing

    def _version_in(self, connection: sqlite3.Connection) -> int:
        found = int(connection.execute("pragma user_version").fetchone()[0])
        if found > self.version and not self.is_disposable:
            raise StoreProblem(
                f"{self.path} is from a newer pinecall-tui (format {found}; this one reads "
                f"{self.version}), and was left as it is. Upgrade pinecall-tui."
            )
        return found

    def found_version(self) -> int:
        """0 for a file that is missing, or not yet built."""
        return self._read(self._version_in, 0)

    @property
    def is_ready(self) -> bool:
        return not self.is_damaged and self.found_version() == self.version

    def check_ready(self, connection: sqlite3.Connection) -> None:
        """Under the write lock, since another release may have been here since the last look."""
        if self._version_in(connection) != self.version or self.is_damaged:
            raise StoreProblem(f"{self.path} is not ready to be written. Sync again.")

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Nothing while the file is not ready."""

        def read(connection: sqlite3.Connection) -> list[Any]:
            is_current = self._version_in(connection) == self.version
            return connection.execute(sql, parameters).fetchall() if is_current else []

        return [] if self.is_damaged else self._read(read, [])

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

    def edition(self) -> object:
        """Changes when the file is built anew. Compare it within one thread."""
        return self.stamp()[1] if self.is_ready else object()

    def empty_log(self) -> None:
        """What was deleted lives on in the log until then."""
        self.rows("pragma wal_checkpoint(truncate)")

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.explained(is_write=True):
            connection = self._connection()
            connection.execute("begin immediate")
            with connection:
                self.check_ready(connection)
                yield connection

    @contextlib.contextmanager
    def explained(self, *, is_write: bool = False) -> Iterator[None]:
        """Turn a failure of the file into a sentence. A fault in our own SQL stays what it is."""
        try:
            yield
        except OSError as error:
            advice = _ADVICE_BY_ERRNO.get(error.errno) or (
                f"cannot be used: {error.strerror}. "
                "Check its folder, or set PINECALL_TUI_HOME to another."
            )
            raise StoreProblem(f"{self.path} {advice}") from None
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
        if (
            code == sqlite3.SQLITE_FULL
            or getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_IOERR_SHMSIZE
        ):
            return _FULL
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return "is locked by another program. Close that one, then try again."
        if not os.path.lexists(self.path):
            return "has gone, or is being built again. Try again."
        if not os.access(self.path.parent, os.W_OK):
            return _READ_ONLY
        return f"cannot be used: {error}. Check its permissions and the disk's free space."


def _code_of(error: sqlite3.Error) -> int:
    if code := getattr(error, "sqlite_errorcode", None):
        return int(code) & 0xFF
    # Python's own complaint, with no code: a stored text is not UTF-8.
    return sqlite3.SQLITE_CORRUPT if "decode" in str(error) else sqlite3.SQLITE_ERROR


class _ThreadConnection:
    """Closes a thread's connection when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        with contextlib.suppress(sqlite3.ProgrammingError):
            self.connection.close()
