"""What runs in the background while the app is open: slow work, live sync and local agents."""

import contextlib
import functools
import threading
from collections.abc import Callable, Collection
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.events import Event

if TYPE_CHECKING:
    from pinecall_tui.actions.agents.pool import AgentPool
    from pinecall_tui.sync.live import LiveSync

T = TypeVar("T")
# From any thread, hands a function to the front's own thread.
Post = Callable[[Callable[[], object]], object]


def throw(error: Exception) -> None:
    raise error


def run_in_thread(
    post: Post,
    work: Callable[[], T],
    then: Callable[[T], object],
    otherwise: Callable[[Exception], object] = throw,
) -> None:
    """The thread is a daemon, so a request that hangs does not delay quitting."""

    def run() -> None:
        try:
            post(functools.partial(then, work()))
        except Exception as error:
            post(functools.partial(otherwise, error))

    threading.Thread(target=run, daemon=True).start()


class Background:
    """Each part starts on first use, and `stop` ends them all."""

    def __init__(
        self,
        session: Session,
        post: Post,
        on_event: Callable[[Event], None],
        on_agent_change: Callable[[], object],
    ) -> None:
        """`on_event` and `on_agent_change` are called on background threads."""
        self.session, self.post = session, post
        self._on_event, self._on_agent_change = on_event, on_agent_change
        self.live_sync: LiveSync | None = None
        # None until `pool` is first used.
        self.opened_pool: AgentPool | None = None
        self._waiting_for_sync: list[Callable[[LiveSync], object]] = []
        self._cleanups: list[Callable[[], object]] = []
        self._pool_lock = threading.Lock()
        self._is_pool_closed = False

    @property
    def pool(self) -> "AgentPool":
        """Any thread may ask. Its imports are slow, and the first frame does not need them."""
        with self._pool_lock:
            if self.opened_pool is None:
                pools = import_module("pinecall_tui.actions.agents.pool")
                pool: AgentPool = pools.AgentPool(self.session, on_change=self._on_agent_change)
                if self._is_pool_closed:
                    pool.close()
                self.opened_pool = pool
            return self.opened_pool

    def start_sync(self) -> None:
        """Sync's imports take longer than the whole first frame, so a thread does them."""

        def start(live_sync: "LiveSync") -> None:
            self.live_sync = live_sync
            live_sync.start()
            while self._waiting_for_sync:
                self._waiting_for_sync.pop(0)(live_sync)

        run_in_thread(self.post, self._new_sync, start)

    def finish_leftovers(self, warn: Callable[[str], object]) -> None:
        def finish() -> list[str]:
            leftovers = import_module("pinecall_tui.actions.leftovers")
            sentences: list[str] = leftovers.finish_leftovers(self.session)
            return sentences

        def tell(sentences: list[str]) -> None:
            for sentence in sentences:
                warn(sentence)

        self.with_sync(lambda _: run_in_thread(self.post, finish, tell))

    def with_sync(self, action: Callable[["LiveSync"], object]) -> None:
        """Now, or as soon as sync has started."""
        if self.live_sync:
            action(self.live_sync)
        else:
            self._waiting_for_sync.append(action)

    def keep_fresh(
        self, name: str, step: Callable[[SyncContext], bool], every_s: float | None = None
    ) -> None:
        self.with_sync(lambda live_sync: live_sync.keep_fresh(name, step, every_s))

    def at_stop(self, cleanup: Callable[[], object]) -> None:
        self._cleanups.append(cleanup)

    def stop(self, own_decisions: Collection[int]) -> None:
        """Blocks while the decisions with those ids are sent, for two seconds at most."""
        # Every cleanup runs, even if another fails.
        with contextlib.ExitStack() as stack:
            stack.callback(self._close_pool)
            while self._cleanups:
                stack.callback(self._cleanups.pop(0))
            if self.live_sync is None and own_decisions:
                self.live_sync = self._new_sync()
            if self.live_sync:
                self.live_sync.stop(own_decisions)

    def _close_pool(self) -> None:
        with self._pool_lock:
            self._is_pool_closed = True
        if self.opened_pool:
            self.opened_pool.close()

    def _new_sync(self) -> "LiveSync":
        return sync.live.LiveSync(self.session.sync_context, self._identify, self._on_event)

    def _identify(self) -> SyncContext:
        self.session.identify()
        return self.session.sync_context
