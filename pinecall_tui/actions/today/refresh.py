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
from pinecall_tui.models.headline import today_env
from pinecall_tui.store import inbox
from pinecall_tui.store.today import HEADLINE
from pinecall_tui.views.today.rows import headline_of

# With no call and no key: for what the feed does not announce, such as a run or a new day.
IDLE_S = 600.0
# An agent with calls coming in, or a user who keeps opening Today, is read no more often.
BUSY_S = 20.0


def refresh_today(session: Session) -> None:
    """All that it shows, cases included."""
    context = session.sync_context
    session.store.prepare()
    sync.whole_list.pull_whole_list(context)
    steps = (sync.pull.pull_groups, sync.pull.pull_directory)
    sync.pull.each_unless_refused(partial(step, context) for step in steps)
    sync.ship.pull_every_agent(context)
    sync.today.pull_today(context)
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
        self._had_calls: set[str] = set()
        self._known: object = None
        self._stamps: object = None

    def note_call(self, env: str, agent: str) -> None:
        """From any thread."""
        if env == today_env(self._session.identity):
            self._had_calls.add(agent)

    def want_all(self) -> None:
        """From any thread."""
        self._is_all_wanted = True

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
        """The times are noted first, so that a read that fails is not tried again at once."""
        now = self._clock()
        if now - self._all_at >= (BUSY_S if self._is_all_wanted else IDLE_S):
            self._all_at = self._busy_at = now
            self._is_all_wanted = False
            self._had_calls.clear()
            return self._retried_on_failure(
                partial(sync.today.pull_today, self._session.sync_context)
            )
        if self._had_calls and now - self._busy_at >= BUSY_S:
            self._busy_at = now
            agents = [self._had_calls.pop() for _ in range(len(self._had_calls))]
            return self._retried_on_failure(
                partial(sync.today.pull_agents, self._session.sync_context, agents)
            )
        return False

    def _retried_on_failure(self, pull: Callable[[], bool]) -> bool:
        try:
            return pull()
        except Problem:
            self._is_all_wanted = True
            raise
