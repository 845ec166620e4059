"""What every screen shares: the session, the inbox, live sync, work in the background."""

import contextlib
import functools
import importlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast, runtime_checkable

from textual.app import App

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import clean, count
from pinecall_tui.store import bell
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Role, Span

if TYPE_CHECKING:
    from pinecall_tui.sync.live import LiveSync

T = TypeVar("T")
E = TypeVar("E", bound=Problem)
_MESSAGE_S = 12
# A thread that woke at once would share the interpreter with the repaint.
_PAINT_FIRST_S = 0.05


@runtime_checkable
class Listener(Protocol):
    def reload(self) -> None: ...

    def paint_bars(self) -> None: ...


def post(app: App[Any], action: Callable[[], object]) -> None:
    """From any thread: run this on the app's own, and show a Problem that it raises."""
    with contextlib.suppress(RuntimeError):
        app.call_later(attempt, app, action)


def attempt(app: App[Any], action: Callable[[], object]) -> None:
    try:
        action()
    except Problem as problem:
        warn(app, str(problem))


def warn(app: App[Any], sentence: str) -> None:
    app.clear_notifications()
    app.notify(clean(sentence), severity="warning", timeout=8, markup=False)


def throw(error: Exception) -> None:
    raise error


def catching(kind: type[E], then: Callable[[E], object]) -> Callable[[Exception], object]:
    """An `otherwise` for one kind of Problem."""
    return lambda error: then(error) if isinstance(error, kind) else throw(error)


def in_thread(
    app: App[Any],
    work: Callable[[], T],
    then: Callable[[T], object],
    otherwise: Callable[[Exception], object] = throw,
) -> None:
    """A daemon rather than a Textual worker, which would hold up quitting while it waits."""

    def run() -> None:
        try:
            post(app, functools.partial(then, work()))
        except Exception as error:
            post(app, functools.partial(otherwise, error))

    threading.Thread(target=run, daemon=True).start()


class AppContext:
    def __init__(self, app: App[Any], session: Session, *, is_demo: bool) -> None:
        self.app, self.session, self.store = app, session, session.store
        self.is_demo = is_demo
        self.store.prepare_state()
        self.inbox = InboxView(session)
        self.decision_queue = DecisionQueue(self.inbox)
        self.status = events.Status()
        self.message: Span | None = None
        # How many firings of monitors have not been looked at.
        self.unseen_alerts = len(bell.unseen_alerts(self.store))
        # For screens that show one agent, while all are in view.
        self.chosen_agent: str | None = None
        # What is being done in the background, in words.
        self.tasks: list[str] = []
        self.feed_listeners: list[Callable[[events.Heard], object]] = []
        self.pool = AgentPool(session, on_change=lambda: post(app, self.paint_bars))
        self._shared: dict[Callable[..., Any], Any] = {}
        self._sync: LiveSync | None = None
        self._until_sync: list[Callable[[LiveSync], object]] = []
        self._is_reload_posted = self._are_bars_due = False
        self._at_stop: list[Callable[[], object]] = [self.pool.close]
        self._screens: dict[str, Any] = {}

    def start_sync(self) -> None:
        """Its imports take longer than the whole first frame, so they happen off this thread."""

        def build() -> "LiveSync":
            from pinecall_tui.sync.live import LiveSync

            return LiveSync(self.session.sync_context, self._identify, self._hear)

        def begin(sync: "LiveSync") -> None:
            self._sync = sync
            sync.start()
            for action in self._until_sync:
                action(sync)

        in_thread(self.app, build, begin)

    def _identify(self) -> SyncContext:
        self.session.identify()
        return self.session.sync_context

    def with_sync(self, action: Callable[["LiveSync"], object]) -> None:
        if self._sync:
            action(self._sync)
        else:
            self._until_sync.append(action)

    def keep_fresh(
        self, name: str, step: Callable[[SyncContext], bool], every_s: float | None = None
    ) -> None:
        """Have sync run a step that says whether it changed the cache; offline, it waits."""
        self.with_sync(lambda sync: sync.keep_fresh(name, step, every_s))

    def note_use(self) -> None:
        if self._sync:
            self._sync.note_use()

    def at_stop(self, action: Callable[[], object]) -> None:
        """For what must not outlive the app, such as a process."""
        self._at_stop.append(action)

    def stop(self) -> None:
        """Blocks for as long as the last decisions may take."""
        with contextlib.ExitStack() as stack:
            # Each of them runs, whichever other fails.
            while self._at_stop:
                stack.callback(self._at_stop.pop(0))
            self._stop_sync()

    def _stop_sync(self) -> None:
        if self._sync is None and self.decision_queue.last_id:
            from pinecall_tui.sync.live import LiveSync

            self._sync = LiveSync(self.session.sync_context, self._identify, self._hear)
        if self._sync:
            self._sync.stop(self.decision_queue.last_id)

    def shared(self, make: Callable[["AppContext"], T]) -> T:
        """The app's one instance of a class, such as the speaker, made on first use."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    def screen(self, name: str) -> Any:
        """The one screen of that name."""
        if name not in self._screens:
            module = importlib.import_module(f"pinecall_tui.screens.{name}.screen")
            self._screens[name] = getattr(module, f"{name.capitalize()}Screen")(self)
        return self._screens[name]

    def go(self, name: str) -> Any:
        while len(self.app.screen_stack) > 1:
            self.app.pop_screen()
        self.app.switch_mode(name)
        screen = self.screen(name)
        if screen.is_mounted:
            screen.catch_up()
        return screen

    def reload(self) -> None:
        self._is_reload_posted = False
        self.inbox.refresh()
        self.unseen_alerts = len(bell.unseen_alerts(self.store))
        self._show()

    def _show(self) -> None:
        for screen in self.app.screen_stack:
            if isinstance(screen, Listener) and screen.is_mounted:
                screen.reload()
        self.paint_bars()

    def paint_bars(self) -> None:
        """Once, however often one action asks."""
        if not self._are_bars_due:
            self._are_bars_due = True
            self.app.call_next(self._paint_bars_now)

    def _paint_bars_now(self) -> None:
        self._are_bars_due = False
        for screen in self.app.screen_stack:
            if isinstance(screen, Listener) and screen.is_mounted:
                screen.paint_bars()

    def decided(self) -> None:
        """The outbox has changed."""
        self.with_sync(lambda sync: sync.nudge("outbox", after_s=_PAINT_FIRST_S))
        self._show()

    def say(self, words: str, role: Role = "plain") -> None:
        """One line above the footer, for a while."""
        said = self.message = (words, role)

        def fade() -> None:
            if self.message is said:
                self.message = None
                self.paint_bars()

        self.app.set_timer(_MESSAGE_S, fade)
        self.paint_bars()

    def short(self, path: Path) -> str:
        """A path for one line: from the project's top, when it is inside."""
        if not path.is_relative_to(self.session.project.root):
            return str(path)
        return (
            f"{path.relative_to(self.session.project.root)}{' in the demo project' * self.is_demo}"
        )

    def copy(self, text: str, what: str) -> None:
        from pinecall_tui.actions.clipboard import copy_locally

        # OSC 52 reaches the terminal's clipboard over SSH; tmux and some terminals need more.
        text = clean(text)
        self.app.copy_to_clipboard(text)
        in_thread(self.app, lambda: copy_locally(text), lambda _: None)
        self.say(f"Copied {what}.", "good")

    def work(
        self,
        doing: str,
        work: Callable[[], T],
        then: Callable[[T], object],
        otherwise: Callable[[Exception], object] = throw,
    ) -> None:
        """Do something slow, with its name in view meanwhile; never twice at once."""
        if doing in self.tasks:
            raise Problem(f"{doing} is already under way.")
        self.tasks.append(doing)
        self.paint_bars()

        def finish(outcome: Callable[[], object]) -> None:
            self.tasks.remove(doing)
            self.reload()
            outcome()

        in_thread(
            self.app,
            work,
            lambda result: finish(lambda: then(result)),
            lambda error: finish(lambda: otherwise(error)),
        )

    def _hear(self, told: events.Event) -> None:
        """Called on sync's threads."""
        if not isinstance(told, events.StoreChanged):
            post(self.app, lambda: self._take(told))
        else:
            self.reload_soon()

    def reload_soon(self) -> None:
        """From any thread; many calls make one reload."""
        if not self._is_reload_posted:
            self._is_reload_posted = True
            post(self.app, self.reload)

    def _take(self, told: events.Event) -> None:
        match told:
            case events.Status():
                self.status = told
                self.reload()
            case events.Flushed():
                self.reload()
                self._tell_of(told)
            case events.Heard():
                for hear in self.feed_listeners:
                    hear(told)
            case events.Fired(sentences):
                self.reload()
                words = clean("\n".join(sentences))
                self.app.notify(words, severity="warning", timeout=_MESSAGE_S, markup=False)
            case events.Crashed(error):
                raise error

    def _tell_of(self, flushed: events.Flushed) -> None:
        if flushed.conflicts:
            who = self.session.name_of(flushed.conflicts[0].found_by)
            cases = count(len(flushed.conflicts), "case")
            self.say(f"{cases} decided first by {who}: that stands. U to overrule.", "warn")
        elif flushed.refused:
            self.say(f"{count(len(flushed.refused), 'decision')} refused. U says why.", "bad")
        elif flushed.failed:
            self.say(f"{count(len(flushed.failed), 'decision')} will be tried again. U says why.")
        elif flushed.agreed:
            agreed = flushed.agreed[0]
            self.say(f"Already {agreed.verdict.words} by {self.session.name_of(agreed.found_by)}.")
