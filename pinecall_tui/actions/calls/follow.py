"""Following a call's log to its end, through dropped streams: each entry once, and in order."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from pinecall_tui import gateway, store
from pinecall_tui.actions.calls import judging_time
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, StoreProblem, Unreachable, retry_after_of
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.models.wire.log import Entry
from pinecall_tui.store.calls import cached_call

RECONNECTING = "The connection dropped: reconnecting"
LONGEST_OUTAGE_S = 180.0
_PAUSES_S = (0.1, 0.5, 1.0, 2.0, 5.0)
# In a row with nothing new: a proxy may let every stream open, and then cut it.
_MOST_DROPS = 45
_TICK_S = 0.1


def follow_call(
    session: Session,
    call_id: str,
    env: str,
    on_entry: Callable[[Entry], object],
    stop: threading.Event,
    *,
    first_entry_s: float | None = None,
    on_reconnecting: Callable[[bool], object] = lambda _: None,
) -> Call:
    """Blocks until the score, or `stop`. A call still ringing at `first_entry_s` is a Problem."""
    asked_at = time.time()
    follower = _Follower(session, LiveCall(call_id, env), stop, on_entry, on_reconnecting)
    follower.follow(first_entry_s)
    if follower.live.is_over:
        _cache(session, follower.live.call, asked_at)
    return follower.live.call


class _Follower:
    def __init__(
        self,
        session: Session,
        live: LiveCall,
        stop: threading.Event,
        on_entry: Callable[[Entry], object],
        on_reconnecting: Callable[[bool], object],
    ) -> None:
        self.live, self._session = live, session
        self._gateway = session.home_gateway.in_env(live.call.env)
        self._stop, self._on_entry, self._on_reconnecting = stop, on_entry, on_reconnecting
        self._began_at = time.monotonic()
        self._start_s: float | None = None
        self._ended_at: float | None = None
        self._dropped_at: float | None = None
        self._drops = 0
        self._is_sealed = False
        self._judging_s: float | None = None

    def follow(self, start_s: float | None) -> None:
        self._start_s = start_s
        while not self._is_finished():
            try:
                self._read_connection()
                if not self._is_finished():
                    raise Unreachable("The gateway keeps closing the stream.")
            except Unreachable as why:
                if not self._stop.is_set():
                    self._pause(why)

    def _is_finished(self) -> bool:
        if self.live.is_over or self._is_sealed or self._stop.is_set():
            return True
        if self._dropped_at is not None:
            return False  # What we have not heard may have happened all the same.
        now = time.monotonic()
        is_unanswered = not (self.live.has("call.started") or self.live.has_ended)
        if is_unanswered and self._start_s is not None and now - self._began_at > self._start_s:
            gateway.accounts.whoami(self._gateway)  # It raises if the silence is the network's.
            raise Problem(self._why_unstarted())
        return self._ended_at is not None and self._is_past_judging(now - self._ended_at)

    def _is_past_judging(self, waited_s: float) -> bool:
        """The judges are counted only once the score is late."""
        if waited_s <= judging_time.SEALING_S:
            return False
        if self._judging_s is None:
            self._judging_s = judging_time.longest_judging_s(self._session, self.live.call)
        return waited_s > self._judging_s

    def _why_unstarted(self) -> str:
        if self.live.call.entries:
            return (
                f"The call rang for {self._start_s:g} s and nobody answered. "
                "Check the agent's process and the gateway's voice worker, then try again."
            )
        return (
            f"The call never started: its log is still empty after {self._start_s:g} s. "
            "A spoken one needs the gateway's media server and voice worker (in the demo, "
            "`demo --voice`); try it in writing."
        )

    def _pause(self, why: Unreachable) -> None:
        if self._dropped_at is None:
            self._dropped_at = time.monotonic()
            self._on_reconnecting(True)
        pause_s = max(_PAUSES_S[min(self._drops, len(_PAUSES_S) - 1)], retry_after_of(why))
        outage_s = time.monotonic() - self._dropped_at + pause_s
        if self._drops >= _MOST_DROPS or outage_s > LONGEST_OUTAGE_S:
            raise Unreachable(f"Lost {self.live.call.id}, which may still be going. {why}")
        self._stop.wait(pause_s)
        self._drops += 1

    def _read_connection(self) -> None:

        has_opened = False
        with closing(
            gateway.simulations.open_log(self._gateway, self.live.call.id, self.live.last_seq)
        ) as stream:
            for entry in _with_ticks(iter(stream)):
                has_opened |= entry is not None
                if entry and entry.get("type") == "log.gap":
                    for missed in gateway.calls.read_call(self._gateway, self.live.call.id).entries:
                        self._take(missed)
                elif entry:
                    self._take(entry)
                if self._is_finished():
                    return
        self._is_sealed = not has_opened

    def _take(self, entry: Entry) -> None:
        if self._dropped_at is not None:
            # An outage is not counted against the call's own deadlines.
            outage_s = time.monotonic() - self._dropped_at
            self._began_at += outage_s
            self._ended_at = self._ended_at and self._ended_at + outage_s
            self._dropped_at = None
            self._on_reconnecting(False)
        if self.live.add(entry):
            self._drops = 0
            if self.live.has_ended and self._ended_at is None:
                self._ended_at = time.monotonic()
            self._on_entry(entry)


def _with_ticks(entries: Iterator[Entry]) -> Iterator[Entry | None]:
    """None whenever nothing comes for a moment, so that a stop or a deadline is noticed."""
    heard: queue.SimpleQueue[Entry | Exception | None] = queue.SimpleQueue()

    def read() -> None:
        try:
            for entry in entries:
                heard.put(entry)
        except Exception as error:
            heard.put(error)
        heard.put(None)

    threading.Thread(target=read, name="call log", daemon=True).start()
    while True:
        try:
            item = heard.get(timeout=_TICK_S)
        except queue.Empty:
            yield None
            continue
        if item is None:
            return
        if isinstance(item, Exception):
            raise item
        yield item


def _cache(session: Session, call: Call, asked_at: float) -> None:

    # The verdicts matter more than their copy, and a stream stops at the first of two scores.
    with suppress(StoreProblem):
        session.store.prepare()
        known = cached_call(session.store, call.id)
        if known is None or len(known.entries) <= len(call.entries):
            store.writes.save_call(session.store, call, asked_at)
