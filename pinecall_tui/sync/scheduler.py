"""A thread that does its chores in turn, each when it is due or has been nudged."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class _Chore:
    work: Callable[[], float | None]
    due: float


class Scheduler:
    """A chore returns the seconds until it is due again, or None to wait for a nudge."""

    def __init__(self, name: str, on_crash: Callable[[Exception], None]) -> None:
        self._chores: dict[str, _Chore] = {}
        self._changed = threading.Condition()
        self._on_crash = on_crash
        self._is_stopped = False
        # A daemon: a request that hangs must not hold up quitting.
        self.thread = threading.Thread(target=self._run, name=name, daemon=True)

    def add(self, name: str, work: Callable[[], float | None]) -> None:
        """It is due at once, and takes the place of another of that name."""
        with self._changed:
            self._chores[name] = _Chore(work, time.monotonic())
            self._changed.notify()

    def remove(self, name: str) -> None:
        with self._changed:
            self._chores.pop(name, None)

    def nudge(self, name: str | None = None, *, after_s: float = 0) -> None:
        """Bring one chore forward, or all of them."""
        with self._changed:
            for chore_name, chore in self._chores.items():
                if name in (None, chore_name):
                    chore.due = min(chore.due, time.monotonic() + after_s)
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()

    def _run(self) -> None:
        try:
            while chore := self._next():
                again = chore.work()
                if again is not None:
                    with self._changed:
                        chore.due = min(chore.due, time.monotonic() + again)
        except Exception as error:
            if not self._is_stopped:
                self._on_crash(error)

    def _next(self) -> _Chore | None:
        with self._changed:
            while not self._is_stopped:
                first = min(self._chores.values(), key=lambda chore: chore.due, default=None)
                wait = first.due - time.monotonic() if first else math.inf
                if first and wait <= 0:
                    first.due = math.inf
                    return first
                self._changed.wait(None if wait == math.inf else wait)
        return None
