"""Sync while the app is open: it polls, wakes on the feed, sends decisions and reconnects."""

import contextlib
import functools
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection

from pinecall_tui.core.errors import Problem, retry_after_of
from pinecall_tui.core.text import count
from pinecall_tui.models.wire.log import Entry
from pinecall_tui.store import documents, labels
from pinecall_tui.sync import events, pull, ship, whole_list
from pinecall_tui.sync.calibration import pull_inbox_judges
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.erasures import pull_erasures
from pinecall_tui.sync.feed import Feed
from pinecall_tui.sync.flush import Flusher, next_of_each_case, seconds_until_due
from pinecall_tui.sync.health import Health
from pinecall_tui.sync.labels import send_labels
from pinecall_tui.sync.monitors import alert_new_firings, pull_monitors
from pinecall_tui.sync.not_kept import pull_not_kept
from pinecall_tui.sync.scheduler import Scheduler
from pinecall_tui.sync.stranded import take_stranded, take_stranded_labels

POLL_S = 1.0
UNUSED_AFTER_S = 15 * 60
UNUSED_POLL_S = 5.0
QUIT_FLUSH_S = 2.0
WATCH_S = 1.0
_IDENTITY_S = 60.0
_RETRY_S = 5.0
_STRANDED_S = 30.0
# The gateway checks monitors some time after it announces a score: that long, they are read again.
_FIRES_WITHIN_S = 10.0
_FIRINGS_AGAIN_S = 3.0
_CALLS_PER_TURN = 4
_SMALL_LIST_S, _LARGE_LIST_S = 30.0, 600.0

Step = Callable[[SyncContext], bool]


class LiveSync:
    def __init__(
        self,
        context: SyncContext,
        identify: Callable[[], SyncContext],
        emit: Callable[[events.Event], None],
    ) -> None:
        self.context = context
        self._health = Health(context.store.fetched_at(documents.WAITING_LIST), emit)
        self._identify, self._emit = identify, emit
        self._identified_at = -_IDENTITY_S
        self._used_at = time.monotonic()
        self._failures = 0
        self._told_stranded: set[str] = set()
        self._firings_due_until = 0.0
        self._own_labels: set[int] = set()
        self._tries: Counter[str] = Counter()
        self._stamps: tuple[object, ...] = ()
        self._polled: pull.Polled | None = None
        self._is_list_stale = self._has_read_all = False
        self._list_retry_s = 0.0
        self._is_stopped = False
        self._child: subprocess.Popen[str] | None = None
        self._feeds: dict[str, Feed] = {}
        self._schedulers: list[Scheduler] = []
        self._polls, self._sends = self._scheduler("polls"), self._scheduler("sends")
        self._reads, self._bulk = self._scheduler("reads"), self._scheduler("bulk")

    @property
    def status(self) -> events.Status:
        return self._health.status

    def start(self) -> None:
        self._scheduler("watch").add("clocks", self._watch_clocks)
        self._polls.add("waiting", self._poll)
        self._sends.add("stranded", self._guarded(self._take_stranded))
        self._sends.add("outbox", self._guarded(self._send_due))
        self._sends.add("labels", self._guarded(self._send_due_labels))
        self.keep_fresh("groups", pull.pull_groups, 10)
        self.keep_fresh("directory", pull.pull_directory, 300)
        self.keep_fresh("not kept", pull_not_kept, 60)
        self.keep_fresh("inbox judges", pull_inbox_judges, 300)
        self.keep_fresh("erased calls", pull_erasures, 300)
        self.keep_fresh("firings", self._read_monitors, 60)
        self.keep_fresh("production", ship.pull_every_agent, ship.EVERY_AGENT_S)
        self.keep_fresh("canaries", ship.pull_canaries, ship.CANARIES_S)
        self._reads.add("calls", self._guarded(self._read_waiting_calls))
        self._bulk.add("whole list", self._guarded(self._try_whole_list))

    def keep_fresh(
        self, name: str, step: Step, every_s: float | None, *, is_bulk: bool = False
    ) -> None:
        """Run a step now, then every so often or when nudged, until `drop`.

        A bulk step follows the whole list of cases, and delays nothing that a screen waits for.
        """

        def work() -> float | None:
            self._report(pull.unless_refused(lambda: step(self.context)))
            return every_s

        (self._bulk if is_bulk else self._reads).add(name, self._guarded(work))

    def drop(self, name: str) -> None:
        self._reads.remove(name)

    def nudge(self, name: str, *, after_s: float = 0) -> None:
        for scheduler in (self._polls, self._sends, self._reads, self._bulk):
            scheduler.nudge(name, after_s=after_s)

    def note_use(self) -> None:
        self._used_at = time.monotonic()

    def note_label(self, label_id: int) -> None:
        """One that this app made, which leaves at once when the app quits."""
        self._own_labels.add(label_id)
        self.nudge("labels")

    def stop(self, own_decisions: Collection[int] = ()) -> None:
        """Send this app's decisions without their undo delay, for two seconds at most."""
        self._is_stopped = True
        for scheduler in self._schedulers:
            scheduler.stop()
        for feed in list(self._feeds.values()):
            feed.close()
        if self._child:
            self._child.kill()

        def send() -> None:
            with contextlib.suppress(Problem):
                Flusher(self.context).flush(
                    lambda decision: (
                        decision.id in own_decisions or not seconds_until_due(decision)
                    ),
                    wait_s=QUIT_FLUSH_S,
                )
                if self._health.is_online:
                    send_labels(
                        self.context,
                        lambda label: label.id in self._own_labels or not seconds_until_due(label),
                        wait_s=QUIT_FLUSH_S,
                    )

        if self._health.is_online:
            self.context.store.mark_fetched(documents.WAITING_LIST)
        sender = threading.Thread(target=send, daemon=True)
        sender.start()
        sender.join(QUIT_FLUSH_S)

    def _scheduler(self, name: str) -> Scheduler:
        scheduler = Scheduler(f"sync {name}", lambda error: self._emit(events.Crashed(error)))
        self._schedulers.append(scheduler)
        scheduler.thread.start()
        return scheduler

    def _guarded(self, work: Callable[[], float | None]) -> Callable[[], float | None]:
        """Offline, a job sleeps until the poll that succeeds wakes it."""

        def guarded() -> float | None:
            if not self._health.is_online:
                return None
            try:
                return work()
            except Problem as problem:
                if wait := retry_after_of(problem):
                    # Polls stop for that long too, so the status may not go on saying live.
                    self._health.note_failure(problem)
                return max(_RETRY_S, wait)

        return guarded

    def _report(self, has_changed: bool) -> None:
        if has_changed:
            self._emit(events.StoreChanged())

    def _watch_clocks(self) -> float:
        """After a sleep, a request would wait out its time on a socket that is long dead."""
        if self._health.has_woken():
            self._identified_at = -_IDENTITY_S
            self.context.gateway.connection.cut()
            if self._child:
                self._child.kill()
            self.nudge("waiting")
        return WATCH_S

    def _poll(self) -> float:
        if quiet := self._health.quiet_s:
            return quiet
        began = time.monotonic()
        every = POLL_S if began - self._used_at < UNUSED_AFTER_S else UNUSED_POLL_S
        try:
            is_cache_new = self._read_waiting()
        except Problem as problem:
            self._failures += 1
            self._identified_at = -_IDENTITY_S
            self._health.note_failure(problem)
            return min(0.5 * 2 ** min(self._failures - 1, 4), _RETRY_S)
        self._failures = 0
        if self._health.note_answer(began, every) or is_cache_new:
            for scheduler in self._schedulers:
                if scheduler is not self._polls:
                    scheduler.nudge()
        return max(every - (time.monotonic() - began), every / 2)

    def _read_waiting(self) -> bool:
        """True when the cache is a new one, which every job must fill."""
        store = self.context.store
        is_cache_new = not store.cache.is_ready
        store.prepare()
        # Another thread or program may have built the cache again between two polls.
        is_first = store.fetched_at(documents.WHOLE_LIST) is None
        is_cache_new |= is_first and not self._health.is_reading_all
        if is_due := time.monotonic() - self._identified_at >= _IDENTITY_S:
            self._refresh_identity()
        polled = self._polled = pull.pull_waiting(self.context, self._polled)
        if is_due:
            store.mark_fetched(documents.WAITING_LIST)
        # The stamps also catch what another instance, or a verb, has written.
        stamps, self._stamps = self._stamps, (store.cache.stamp(), store.state.stamp())
        self._report(stamps != self._stamps)
        if is_cache_new:
            self._health.note_reading_all(is_first)
        if stamps[1:] != self._stamps[1:]:
            self.nudge("outbox")
            self.nudge("labels")
        if polled.has_changed:
            for name in ("groups", "not kept", "calls"):
                self.nudge(name)
        if polled.needs_whole_list and not self._is_list_stale:
            self._is_list_stale = True
            self.nudge("whole list")
        return is_cache_new

    def _refresh_identity(self) -> None:
        before, self.context = self.context.identity, self._identify()
        self._identified_at = time.monotonic()
        if before != self.context.identity:
            self._report(True)
            self.nudge("calls")
        for env in set(self.context.identity.environments) - self._feeds.keys():
            if not self._is_stopped:
                feed = Feed(
                    self.context.gateway.in_env(env), functools.partial(self._on_feed_entry, env)
                )
                self._feeds[env] = feed
                self._scheduler(f"{env} feed").add("feed", feed.follow)

    def _on_feed_entry(self, env: str, entry: Entry) -> None:
        if entry.get("type") == "judge.broke":
            # The event comes a moment before its case, and at the cap no case comes.
            self.nudge("waiting", after_s=0.3)
            self.nudge("not kept", after_s=1.5)
        elif entry.get("type") == "agent.registered":
            self.nudge("directory", after_s=1)
        elif entry.get("type") == "call.score":
            # A firing is not on the feed, but the gateway checks monitors as it seals a call.
            self._firings_due_until = time.monotonic() + _FIRES_WITHIN_S
            self.nudge("firings", after_s=1)
        self._emit(events.Heard(env, entry))

    def _read_monitors(self, context: SyncContext) -> bool:
        if time.monotonic() < self._firings_due_until:
            self.nudge("firings", after_s=_FIRINGS_AGAIN_S)
        for env in () if context.identity.lacks("evals") else context.identity.environments:
            self._report(pull.unless_refused(functools.partial(pull_monitors, context, env)))
            if not self._is_stopped and (sentences := alert_new_firings(context, env)):
                self._emit(events.Fired(sentences))
        return False

    def _take_stranded(self) -> float | None:
        if take_stranded_labels(self.context):
            self.nudge("labels")
            self._report(True)
        number, left = take_stranded(self.context)
        untold = {f"{found.words}. {found.next_step}" for found in left} - self._told_stranded
        self._told_stranded |= untold
        if number:
            self.nudge("outbox")
            taken = count(number, "decision")
            untold.add(f"Sending {taken} that you made under an earlier address or token.")
        if untold:
            self._emit(events.FoundStranded(sorted(untold)))
        return _STRANDED_S if left else None

    def _send_due(self) -> float | None:
        flusher = Flusher(self.context)
        try:
            flusher.flush(lambda decision: not seconds_until_due(decision) and not self._is_stopped)
        finally:
            if flusher.result:
                self._emit(flusher.result)
                sent = flusher.result.sent
                if self.context.config.label_approvals or any(
                    decision.verdict.wrong_judges for decision in sent
                ):
                    self.nudge("inbox judges")
                self.nudge("groups")
        waits = [seconds_until_due(decision) for decision in next_of_each_case(self.context.store)]
        # Due and still here means that another instance has the lock.
        return (min(waits) or POLL_S) if waits else None

    def _send_due_labels(self) -> float | None:
        done = send_labels(
            self.context, lambda label: not seconds_until_due(label) and not self._is_stopped
        )
        self._report(bool(done))
        waits = [seconds_until_due(label) for label in labels.unsent(self.context.store)]
        return (min(waits) or POLL_S) if waits else None

    def _read_waiting_calls(self) -> float:
        """A few at a time, so that what the user is waiting for gets its turn."""
        unread = pull.unread_calls(self.context)
        # Those that failed go last, so that one bad call does not block the others.
        for call, env in sorted(unread, key=lambda pair: self._tries[pair[0]])[:_CALLS_PER_TURN]:
            self._tries[call] += 1
            pull.pull_call(self.context, call, env)
            del self._tries[call]
            self._report(True)
        return 0.0 if unread else 30.0

    def _try_whole_list(self) -> float:
        """It is the gateway's heaviest reply, so each failure doubles the wait."""
        try:
            return self._read_whole_list()
        except Problem as problem:
            self._health.note_reading_all(True, f"Only the waiting cases are live. {problem}")
            if retry_after_of(problem):
                raise
            self._list_retry_s = min(max(2 * self._list_retry_s, _RETRY_S), _LARGE_LIST_S)
            return self._list_retry_s

    def _read_whole_list(self) -> float:
        store = self.context.store
        self._report(pull.unless_refused(lambda: pull.pull_groups(self.context)))
        if not whole_list.is_large(store):
            self._report(whole_list.pull_whole_list(self.context))
            return self._after_whole_list(_SMALL_LIST_S)
        age = time.time() - (store.fetched_at(documents.WHOLE_LIST) or 0)
        if 0 <= age < _LARGE_LIST_S and not self._is_list_stale:
            return self._after_whole_list(_LARGE_LIST_S - age)
        # A routine re-read is not announced: most find nothing new.
        if self._is_list_stale or not 0 <= age < 2 * _LARGE_LIST_S:
            self._health.note_reading_all(True)
        self._child = whole_list.start_child()
        if self._is_stopped:
            self._child.kill()
        self._report(whole_list.finish_child(self._child, self.context))
        return self._after_whole_list(_LARGE_LIST_S)

    def _after_whole_list(self, again_s: float) -> float:
        if self._health.is_reading_all:
            self.nudge("not kept")
        if not self._has_read_all:
            self.nudge("production")  # a new cache knew of no agent until now
            # Only now can a project's older files be told to quote a case that has gone.
            self.nudge("erased calls")
        self._is_list_stale, self._list_retry_s, self._has_read_all = False, 0.0, True
        self._health.note_reading_all(False)
        return again_s
