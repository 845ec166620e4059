"""A thread that does its jobs in turn, each when it is due or has been nudged."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class _Job:
    work: Callable[[], float | None]
    due: float


class Scheduler:
    """A job returns the seconds until it is due again, or None to wait for a nudge."""

    def __init__(self, name: str, on_crash: Callable[[Exception], None]) -> None:
        self._chores: dict[str, _Job] = {}
        self._changed = threading.Condition()
        self._on_crash = on_crash
        self._is_stopped = False
        # A daemon: a request that hangs must not delay quitting.
        self.thread = threading.Thread(target=self._run, name=name, daemon=True)

    def add(self, name: str, work: Callable[[], float | None]) -> None:
        """It is due at once, and takes the place of another of that name."""
        with self._changed:
            self._chores[name] = _Job(work, time.monotonic())
            self._changed.notify()

    def remove(self, name: str) -> None:
        with self._changed:
            self._chores.pop(name, None)

    def nudge(self, name: str | None = None, *, after_s: float = 0) -> None:
        """Bring one job forward, or all of them."""
        with self._changed:
            for job_name, job in self._chores.items():
                if name in (None, job_name):
                    job.due = min(job.due, time.monotonic() + after_s)
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()

    def _run(self) -> None:
        try:
            while job := self._next():
                again = job.work()
                if again is not None:
                    with self._changed:
                        job.due = min(job.due, time.monotonic() + again)
        except Exception as error:
            if not self._is_stopped:
                self._on_crash(error)

    def _next(self) -> _Job | None:
        with self._changed:
            while not self._is_stopped:
                first = min(self._chores.values(), key=lambda job: job.due, default=None)
                wait = first.due - time.monotonic() if first else math.inf
                if first and wait <= 0:
                    first.due = math.inf
                    return first
                self._changed.wait(None if wait == math.inf else wait)
        return None
