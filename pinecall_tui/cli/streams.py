"""A stdout and a stderr that never raise, so that a verb reaches its verdict whoever is reading."""

import io
import os
import select
import stat
import sys
import threading
from collections.abc import Callable
from typing import TextIO


class _GuardedStream(io.TextIOWrapper):
    """After a write fails, the rest goes to the null device, and `failure` says why."""

    def __init__(self, stream: TextIO) -> None:
        # A pipe or a file gets UTF-8 on every system: Windows' own code page would lose words.
        is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
        encoding = stream.encoding if is_chosen else "utf-8"
        super().__init__(stream.buffer, encoding, "replace", line_buffering=True)
        # It would close the buffer when it is collected.
        self._replaced = stream
        self.failure: OSError | None = None
        self.is_lost = threading.Event()

    def write(self, text: str) -> int:
        self._attempt(lambda: io.TextIOWrapper.write(self, text))
        return len(text)

    def flush(self) -> None:
        self._attempt(super().flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.failure = self.failure or error
            self.is_lost.set()
            with io.FileIO(os.devnull, "w") as null:
                os.dup2(null.fileno(), self.fileno())


def guard_streams() -> None:
    # In this order, so that each closed one gets its own number back before a file takes it.
    stdin = sys.stdin or _reopened(0, "r")
    stdout = _GuardedStream(sys.stdout or _reopened(1, "w"))
    stderr = _GuardedStream(sys.stderr or _reopened(2, "w"))
    # Textual draws on `__stderr__`.
    vars(sys).update(stdin=stdin, stdout=stdout, stderr=stderr, __stderr__=stderr)


def _reopened(number: int, mode: str) -> TextIO:
    """For `>&-`. It is opened for reading, so a write fails as it does on a closed stream."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), number)
    os.set_inheritable(number, True)
    return io.TextIOWrapper(io.FileIO(number, mode), encoding="utf-8")


def why_output_was_lost() -> str | None:
    """None also when the reader of a pipe left, as `head` does: it had all that it wanted."""
    failure = sys.stdout.failure if isinstance(sys.stdout, _GuardedStream) else None
    if failure is None or isinstance(failure, ConnectionError):
        return None
    return failure.strerror or type(failure).__name__


def reader_gone() -> threading.Event:
    """Set once nobody gets stdout any more. A verb that has no end of its own stops on it."""
    if not isinstance(stdout := sys.stdout, _GuardedStream):
        return threading.Event()
    if sys.platform != "win32" and stat.S_ISFIFO(os.fstat(stdout.fileno()).st_mode):
        threading.Thread(target=_await_closed_pipe, args=[stdout], daemon=True).start()
    return stdout.is_lost


def _await_closed_pipe(stream: _GuardedStream) -> None:
    """A watch may print nothing for hours, so no failed write would tell it."""
    if sys.platform != "win32":
        poll = select.poll()
        poll.register(stream, select.POLLERR)
        poll.poll()
        stream.is_lost.set()
