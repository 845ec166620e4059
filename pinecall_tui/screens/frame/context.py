"""What every screen shares: the session, the inbox, messages, and work in the background."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast, runtime_checkable

from textual.app import App
from textual.binding import Binding
from textual.screen import Screen

from pinecall_tui import actions
from pinecall_tui import store as stores
from pinecall_tui.actions.background import Background, run_in_thread
from pinecall_tui.actions.background import throw as throw
from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.actions.scope import Scope
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import clean, count
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.targets import CallTarget, ShipTarget, Target
from pinecall_tui.screens.frame.navigator import Navigator
from pinecall_tui.store import alerts
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Role, Span
from pinecall_tui.widgets.keys import DECLARED, spelled

if TYPE_CHECKING:
    from pinecall_tui.actions.agents.pool import AgentPool
    from pinecall_tui.actions.goldens.draft import Draft
    from pinecall_tui.models.judges.labels import Label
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


class Factory(Protocol):
    """What is built on the frame, which the frame therefore cannot import: `screens/factory.py`."""

    def main_screen(self, context: "AppContext", name: str) -> Screen[None]: ...

    def outbox(self, context: "AppContext") -> Screen[None]: ...

    def agent_output(self, context: "AppContext") -> Screen[None]: ...

    def agent_status(self, pool: "AgentPool", *, is_named: bool) -> tuple[Span, ...]: ...

    def help(self, below: Any) -> Screen[None]: ...

    def scope(self, below: Any) -> Screen[None]: ...

    def links(self, below: Any) -> Screen[None]: ...

    def call(self, context: "AppContext", target: CallTarget) -> Screen[None]: ...

    def ship(self, context: "AppContext", target: ShipTarget) -> Screen[None]: ...

    def proof(self, context: "AppContext", tracker: Any) -> Screen[None]: ...

    def chat(self, context: "AppContext") -> Screen[None]: ...

    def step_in(
        self, context: "AppContext", source: Call | Case | CallTarget | None, seq: int | None = None
    ) -> None: ...

    def editor(
        self, context: "AppContext", draft: "Draft", on_saved: Callable[[Path], object]
    ) -> Screen[None]: ...

    def run_case(self, context: "AppContext", case: Case) -> None: ...

    def shrink_case(self, context: "AppContext", case: Case) -> None: ...


def post(app: App[Any], action: Callable[[], object]) -> None:
    """From any thread: run this on the app's own, and show a Problem that it raises."""
    with contextlib.suppress(RuntimeError):
        app.call_later(attempt, app, action)


def attempt(app: App[Any], action: Callable[[], object]) -> None:
    try:
        action()
    except Problem as problem:
        warn(app, problem.in_app or str(problem))


def warn(app: App[Any], sentence: str) -> None:
    app.clear_notifications()
    app.notify(clean(sentence), severity="warning", timeout=8, markup=False)


def catching(kind: type[E], then: Callable[[E], object]) -> Callable[[Exception], object]:
    """An `otherwise` for one kind of Problem."""
    return lambda error: then(error) if isinstance(error, kind) else throw(error)


def in_thread(
    app: App[Any],
    work: Callable[[], T],
    then: Callable[[T], object],
    otherwise: Callable[[Exception], object] = throw,
) -> None:
    """`work` runs on a thread, and `then` or `otherwise` on the app's own."""
    run_in_thread(functools.partial(post, app), work, then, otherwise)


class AppContext:
    def __init__(self, app: App[Any], session: Session, factory: Factory, *, is_demo: bool) -> None:
        self.app, self.session, self.store = app, session, session.store
        self.factory, self.is_demo = factory, is_demo
        self.store.prepare_state()
        self.scope = Scope(session)
        self.navigator = Navigator(app, session, self.screen)
        self.inbox = InboxView(session)
        self.decision_queue = DecisionQueue(self.inbox)
        self.status = events.Status()
        self.message: Span | None = None
        # How many monitor alerts the user has not seen.
        self.unseen_alerts = len(alerts.unseen_alerts(self.store))
        # Those that the gateway lacks. The first frame does without them.
        self.pending_labels: list[Label] = []
        # For screens that show one agent, while all are in view.
        self.chosen_agent: str | None = None
        # The background work in progress, as the message bar names it.
        self.tasks: list[str] = []
        self.feed_listeners: list[Callable[[events.Heard], object]] = []
        self.background = Background(
            session,
            functools.partial(post, app),
            on_event=self._on_sync_event,
            on_agent_change=lambda: post(app, self.paint_bars),
        )
        self._shared: dict[Callable[..., Any], Any] = {}
        self._is_reload_posted = self._are_bars_due = False
        self._screens: dict[str, Any] = {}
        # How many times the screens in view were reloaded.
        self.reloads = 0

    @property
    def pool(self) -> "AgentPool":
        return self.background.pool

    @property
    def _sync(self) -> "LiveSync | None":
        return self.background.live_sync

    def with_sync(self, action: Callable[["LiveSync"], object]) -> None:
        self.background.with_sync(action)

    def keep_fresh(
        self, name: str, step: Callable[[SyncContext], bool], every_s: float | None = None
    ) -> None:
        """Have sync run a step that says whether it changed the cache; offline, it waits."""
        self.background.keep_fresh(name, step, every_s)

    def note_use(self) -> None:
        if self._sync:
            self._sync.note_use()

    def at_stop(self, cleanup: Callable[[], object]) -> None:
        """For what must not outlive the app, such as a process."""
        self.background.at_stop(cleanup)

    def stop(self) -> None:
        """Blocks while the last decisions are sent."""
        self.background.stop(self.decision_queue.own_ids)

    def shared(self, make: Callable[["AppContext"], T]) -> T:
        """The app's one instance of a class, such as the speaker, made on first use."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    def screen(self, name: str) -> Any:
        """The one screen of that name."""
        if name not in self._screens:
            self._screens[name] = self.factory.main_screen(self, name)
        return self._screens[name]

    def go(self, name: str) -> Any:
        return self.navigator.go(name)

    def open(self, target: Target) -> None:
        """Show it in its own environment. `esc` comes back to where the user is now."""
        if isinstance(target, CallTarget):
            self.app.push_screen(self.factory.call(self, target))
        elif isinstance(target, ShipTarget):
            self.message = None
            self.app.push_screen(self.factory.ship(self, target))
        else:
            self.navigator.open(target)

    def reload(self) -> None:
        self._is_reload_posted = False
        self.inbox.refresh()
        self.unseen_alerts = len(alerts.unseen_alerts(self.store))
        self.read_labels()
        self._reload_screens()

    def read_labels(self) -> None:
        self.pending_labels = stores.labels.pending(self.store)
        self.paint_bars()

    def _reload_screens(self) -> None:
        self.reloads += 1
        for screen in self.app.screen_stack:
            if isinstance(screen, Listener) and screen.is_mounted:
                screen.reload()
        self.paint_bars()

    def paint_bars(self) -> None:
        """Reload once, however many times one action asks for it."""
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
        self._reload_screens()

    def say(self, words: str, role: Role = "plain") -> None:
        """One line above the footer, for a while."""
        message = self.message = (words, role)

        def fade() -> None:
            if self.message is message:
                self.message = None
                self.paint_bars()

        self.app.set_timer(_MESSAGE_S, fade)
        self.paint_bars()

    def key_of(self, name: str) -> str:
        """`key_name`, for a key that an imported screen declares."""
        return key_name(name, spelled(DECLARED[name].key))

    def key_for_action(self, action: str) -> str | None:
        """For an action that several screens have, each under an id of its own."""
        own = (bound for bound in self.app.screen.BINDINGS if isinstance(bound, Binding))
        return next((self.key_of(str(bound.id)) for bound in own if bound.action == action), None)

    def short(self, path: Path) -> str:
        """A path for one line: from the project's top, when it is inside."""
        if not path.is_relative_to(self.session.project.root):
            return str(path)
        return (
            f"{path.relative_to(self.session.project.root)}{' in the demo project' * self.is_demo}"
        )

    def copy(self, text: str, what: str) -> None:
        # OSC 52 reaches the terminal's clipboard over SSH; tmux and some terminals need more.
        text = clean(text)
        self.app.copy_to_clipboard(text)
        in_thread(self.app, lambda: actions.clipboard.copy_locally(text), lambda _: None)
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

    def _on_sync_event(self, event: events.Event) -> None:
        """Called on sync's threads."""
        if not isinstance(event, events.StoreChanged):
            post(self.app, lambda: self._handle_event(event))
        else:
            self.reload_soon()

    def reload_soon(self) -> None:
        """From any thread; many calls make one reload."""
        if not self._is_reload_posted:
            self._is_reload_posted = True
            post(self.app, self.reload)

    def _handle_event(self, event: events.Event) -> None:
        match event:
            case events.Status():
                self.status = event
                self.reload()
            case events.Flushed():
                self.reload()
                self._report_flush(event)
            case events.Heard():
                for listener in self.feed_listeners:
                    listener(event)
            case events.Fired(sentences) | events.FoundStranded(sentences):
                self.reload()
                words = clean("\n".join(sentences))
                words += (f" Press {key_name('app.alert', '!')} to open it.") * isinstance(
                    event, events.Fired
                )
                self.app.notify(words, severity="warning", timeout=_MESSAGE_S, markup=False)
            case events.Crashed(error):
                raise error

    def _report_flush(self, flushed: events.Flushed) -> None:
        if any(decision.is_in_doubt for decision in flushed.conflicts):
            self.say(
                (
                    "A reply was lost, so your label may not have arrived. "
                    f"{key_name('app.outbox', 'U')} settles it."
                ),
                "warn",
            )
        elif flushed.conflicts:
            who = self.session.name_of(flushed.conflicts[0].found_by)
            cases = count(len(flushed.conflicts), "case")
            self.say(
                (
                    f"{cases} decided first by {who}, so yours was not sent. "
                    f"{key_name('app.outbox', 'U')} to overrule."
                ),
                "warn",
            )
        elif flushed.refused:
            self.say(
                (
                    f"{count(len(flushed.refused), 'decision')} refused. Press "
                    f"{key_name('app.outbox', 'U')} to see why."
                ),
                "bad",
            )
        elif flushed.failed:
            self.say(
                f"{count(len(flushed.failed), 'decision')} will be tried again. Press "
                f"{key_name('app.outbox', 'U')} to see why."
            )
        elif flushed.agreed:
            agreed = flushed.agreed[0]
            self.say(f"Already {agreed.verdict.words} by {self.session.name_of(agreed.found_by)}.")
