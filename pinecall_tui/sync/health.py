"""What the status bar may say: "live" only while the gateway keeps answering the polls."""

import math
import threading
import time
from collections.abc import Callable

from pinecall_tui.core.errors import KeyRefused, Problem, StoreProblem, retry_after_of
from pinecall_tui.sync import events

# A poll that is this late has not failed yet, but what is on the screen is no longer live.
LATE_S = 4.0
# After a pause this long, a router may have forgotten our connections without a word.
AWAY_S = 30.0


class Health:
    """Shared by sync's threads."""

    def __init__(self, answered_at: float | None, emit: Callable[[events.Status], None]) -> None:
        self.status = events.Status()
        self._emit = emit
        self._lock = threading.RLock()
        self._failure: events.Status | None = None
        self._answered_at = answered_at
        self.is_reading_all = False
        self._warning: str | None = None
        # These are monotonic.
        self._live_until = self._quiet_until = self._woke_at = -math.inf
        self._checked_at = (time.time(), time.monotonic())

    @property
    def is_online(self) -> bool:
        """The last poll was answered, and the machine has not slept since."""
        return self._failure is None and self._live_until > -math.inf

    @property
    def quiet_s(self) -> float:
        """How much longer the gateway has asked to be left alone."""
        return max(self._quiet_until - time.monotonic(), 0.0)

    def note_answer(self, asked_at: float, next_in_s: float) -> bool:
        """True when this answer is the one that brings us online."""
        with self._lock:
            was_online = self.is_online
            if asked_at >= self._woke_at and not self.quiet_s:
                self._failure, self._answered_at = None, time.time()
                self._live_until = time.monotonic() + next_in_s + LATE_S
            self._publish()
            return self.is_online and not was_online

    def note_failure(self, problem: Problem) -> None:
        with self._lock:
            self._quiet_until = max(self._quiet_until, time.monotonic() + retry_after_of(problem))
            self._failure = events.Status(_state_of(problem), self._answered_at, str(problem))
            self._publish()

    def note_reading_all(self, is_reading: bool, warning: str | None = None) -> None:
        """A warning stays through the retries, until one succeeds."""
        with self._lock:
            self.is_reading_all = is_reading
            self._warning = (warning or self._warning) if is_reading else None
            self._publish()

    def has_woken(self) -> bool:
        """Ask every second. In sleep only the wall clock moves; in a stopped process, both do."""
        with self._lock:
            before, self._checked_at = self._checked_at, (time.time(), time.monotonic())
            gap = max(abs(now - then) for now, then in zip(self._checked_at, before, strict=True))
            if gap > AWAY_S:
                self._woke_at = time.monotonic()
                self._live_until = self._quiet_until = -math.inf
            self._publish()
        return gap > AWAY_S

    def _publish(self) -> None:
        is_behind = self.is_reading_all or time.monotonic() > self._live_until
        state = events.SYNCING if is_behind else events.LIVE
        status = self._failure or events.Status(state, problem=self._warning)
        if status != self.status:
            self.status = status
            self._emit(status)


def _state_of(problem: Problem) -> str:
    if isinstance(problem, KeyRefused):
        return events.KEY_REFUSED
    return events.CANNOT_STORE if isinstance(problem, StoreProblem) else events.OFFLINE
