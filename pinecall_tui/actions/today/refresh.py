"""Reading Today from the gateway: once for a verb, and as calls come in for the app."""

import math
import time
from collections.abc import Callable
from functools import partial

from pinecall_tui import store, sync
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.today.read import read_today
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.today.headline import today_env
from pinecall_tui.store import inbox
from pinecall_tui.store.today import HEADLINE
from pinecall_tui.views.today.rows import headline_of

# With no call and no key: for what the feed does not announce, such as a run or a new day.
IDLE_S = 600.0
# An agent with calls coming in, or a user who keeps opening Today, is read no more often.
BUSY_S = 20.0
# The feed announces a call a moment before the gateway counts it.
COUNTED_WITHIN_S = 5.0
_MOST_DOUBLINGS = 5


def refresh_today(session: Session) -> None:
    """All that it shows, cases included."""
    context = session.sync_context
    session.store.prepare()
    sync.whole_list.pull_whole_list(context)
    steps = (sync.pull.pull_groups, sync.pull.pull_directory)
    sync.pull.each_unless_refused(partial(step, context) for step in steps)
    sync.ship.pull_every_agent(context)
    sync.today.pull_metrics(context)
    sync.pull.unless_refused(partial(sync.today.pull_nightlies, context))
    save_headline(session)


def save_headline(session: Session) -> bool:
    """Work out the line above Cases, for every agent. It writes only when that has changed."""
    everybody = session.pinned_to(session.env)
    everybody.agent = None
    today = read_today(InboxView(everybody))
    if today.read_at is None:
        return False
    return store.writes.save_document(session.store, HEADLINE, "", headline_of(today).to_json())


class TodayKeeper:
    """`step` may be called often, from one thread: it asks the gateway only for what is due."""

    def __init__(self, session: Session, clock: Callable[[], float] = time.monotonic) -> None:
        self._session, self._clock = session, clock
        self._all_at = self._busy_at = -math.inf
        self._is_all_wanted = True
        self._is_nightly_due = False
        self._failures = 0
        # Why the last read failed, until a whole one succeeds.
        self.problem: str | None = None
        self._had_calls: dict[str, float] = {}
        self._known: object = None
        self._stamps: object = None

    def note_call(self, env: str, agent: str) -> None:
        """From any thread."""
        if env == today_env(self._session.identity):
            self._had_calls[agent] = self._clock()

    def want_all(self) -> None:
        """From any thread."""
        self._is_all_wanted, self._failures = True, 0

    def step(self) -> bool:
        """Whether the cache changed."""
        session, stored = self._session, self._session.store
        stamps = (stored.cache.stamp(), stored.state.stamp())
        is_stale = stamps != self._stamps
        if is_stale:
            known = (session.identity, stored.cache.edition(), inbox.known_agents(stored))
            self._is_all_wanted |= known != self._known
            self._known = known
        has_changed = self._pull_what_is_due()
        if is_stale or has_changed:
            has_changed |= save_headline(session)
            self._stamps = stamps
        return has_changed

    def _pull_what_is_due(self) -> bool:
        now, context = self._clock(), self._session.sync_context
        wait_s = min(BUSY_S * 2**self._failures, IDLE_S) if self._is_all_wanted else IDLE_S
        if now - self._all_at >= wait_s:
            self._all_at = self._busy_at = now
            self._is_all_wanted = False
            self._take_calls(now)
            has_changed = self._pull(partial(sync.today.pull_metrics, context))
            self._is_nightly_due = True
            return has_changed
        if self._is_nightly_due:
            # A step of its own: runs are large, and the line above Cases should not wait for them.
            self._is_nightly_due = False
            has_changed = self._pull(partial(sync.today.pull_nightlies, context))
            self._failures, self.problem = 0, None
            return has_changed
        if self._had_calls and now - self._busy_at >= BUSY_S and not self._failures:
            self._busy_at = now
            agents = self._take_calls(now)
            return self._pull(partial(sync.today.pull_agents, context, agents))
        return False

    def _take_calls(self, now: float) -> list[str]:
        """The agents that had any. One whose call may not be counted yet is read again."""
        noted = self._had_calls.copy()
        for agent, at in noted.items():
            if now - at >= COUNTED_WITHIN_S and self._had_calls[agent] == at:
                del self._had_calls[agent]
        return list(noted)

    def _pull(self, step: Callable[[], bool]) -> bool:
        """After a failure all is read again, each time after twice the wait."""
        try:
            return sync.pull.unless_refused(step)
        except Problem as problem:
            self._is_all_wanted, self.problem = True, str(problem)
            self._failures = min(self._failures + 1, _MOST_DOUBLINGS)
            raise
