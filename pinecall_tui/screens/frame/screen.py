"""The frame that every full screen has: the bars, the keys that work everywhere, and search."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from pinecall_tui import widgets
from pinecall_tui.actions.session import Session
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.links import Link
from pinecall_tui.screens.frame import bars, bell
from pinecall_tui.screens.frame.context import AppContext, attempt
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.screens.frame.navigator import Visit
from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.bar import Bar, Item
from pinecall_tui.widgets.keys import DECLARED, bind
from pinecall_tui.widgets.pane import Pane
from pinecall_tui.widgets.textual_patches import ResizeSafeScreen

if TYPE_CHECKING:
    from pinecall_tui.widgets.field import Field

SIDE_BY_SIDE_FROM = 110
_SHARED_KEYS = {"share": 1, "list": 1, "move": 2, "app": 3, "go": 4}


def is_typing(screen: Screen[Any]) -> bool:
    return screen.focused is not None and screen.focused.check_consume_key("a", "a")


def declared_bindings(screen: Screen[Any]) -> list[ActiveBinding]:
    """Our bindings that apply now, each under its first key; the screen's own come first."""
    first: dict[str, ActiveBinding] = {}
    for active in screen.active_bindings.values():
        if active.binding.id and active.binding.id in DECLARED:
            first.setdefault(active.binding.id, active)
    declared = list(DECLARED)

    def order(active: ActiveBinding) -> tuple[int, int]:
        name = str(active.binding.id)
        return _SHARED_KEYS.get(name.partition(".")[0], 0), declared.index(name)

    return sorted(first.values(), key=order)


class Frame(ResizeSafeScreen, inherit_bindings=False):
    """A subclass gives `compose_panes` and `reload`, and its keys with `bind`.

    Hide an action that does not apply with `applies`. Refuse one with a reason in `why_not`.
    An action that raises a Problem has it shown.
    """

    DEFAULT_CSS = """
    Frame > #panes { height: 1fr; layout: vertical; }
    Frame > #panes > .list { height: 2fr; }
    Frame > #panes > Table.list { height: auto; }
    Frame > #panes > .detail { height: 3fr; }
    Frame.-wide > #panes { layout: horizontal; }
    Frame.-wide > #panes > .list { width: 4fr; height: 1fr; }
    Frame.-wide > #panes > Table.list { width: auto; height: 1fr; }
    Frame.-wide > #panes > .detail { width: 5fr; height: 1fr; }
    """
    BINDINGS = [
        bind("app.search", "slash", "Search", footer="search"),
        bind("app.back", "escape", "Back"),
        bind("app.next-pane", "tab", "Next pane"),
        bind("app.previous-pane", "shift+tab", "Previous pane"),
        bind("app.next-tab", "right_square_bracket", "Next tab", action="tab(1)"),
        bind("app.previous-tab", "left_square_bracket", "Previous tab", action="tab(-1)"),
        bind("app.chat", "T", "Talk to the agent: a chat in the sandbox"),
        bind("app.scope", "at", "Switch agent and environment"),
        bind("app.links", "ctrl+o", "Go to a group, judge, call or version that this names"),
        bind("app.alert", "exclamation_mark", "Open the monitor that rang the bell"),
        bind("app.outbox", "U", "Unsent, conflicting and refused decisions and labels"),
        bind("app.agent-output", "L", "Output of the agents that the app started"),
        bind("app.help", "question_mark", "Help", footer="help"),
        *(
            bind(f"go.{main.name}", main.key, f"Go to {main.title}", action=f"go('{main.name}')")
            for main in MAIN_SCREENS
        ),
    ]
    # A screen that can be searched says what for.
    SEARCH_HINT: ClassVar[str | None] = None
    # What its marks mean, for the help.
    LEGEND: ClassVar[tuple[Line, ...]] = ()
    # It shows real traffic, so it opens on production where the key may read that.
    WATCHES: ClassVar[bool] = False
    # It shows cases, which the gateway keeps in one list for both environments.
    SHOWS_BOTH = False
    # Its `reload` is slow and reads only the store, so its first showing keeps what mounting read.
    OPENS_WITH_ONE_RELOAD: ClassVar[bool] = False

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self.session = context, context.session
        self.search_text = ""
        self.tab = 0
        self._scope = self._scope_now()
        # Set when a visit ends. It waits, since a hidden screen that reloads may start to poll.
        self.restore_when_shown: Callable[[], object] | None = None
        self._reloads_at_mount: int | None = None
        self._field: Field | None = None
        self._bars = {name: Bar(id=name) for name in ("status", "screens", "message", "footer")}
        self.set_class(context.app.size.width >= SIDE_BY_SIDE_FROM, "-wide", update=False)

    def compose_panes(self) -> ComposeResult:
        """With the classes `list` and `detail`, two panes stack or sit side by side."""
        raise NotImplementedError

    def compose_banner(self) -> ComposeResult:
        """Rows above the panes."""
        return ()

    def reload(self) -> None:
        """Show the store as it is now. It runs on every change, so it keeps the user's place."""

    def searched(self) -> None:
        self.reload()

    def show_tab(self, index: int) -> None:
        self.tab = index
        self.reload()

    def scope_changed(self) -> None:
        """Called when the agent or the environment in view changes."""

    def links(self) -> list[Link]:
        """What the row under the cursor names, for `ctrl+o`."""
        return []

    def check_target(self, target: Any) -> None:
        """Raise a Problem if `context.open` should not come here, as for a case that is gone."""

    def show_target(self, target: Any) -> None:
        """Put the cursor on what `context.open` was given. The search is empty by then."""

    def bookmark(self) -> Callable[[], object]:
        """A function that puts the screen back as it is now."""
        search, tab = self.search_text, self.tab

        def restore() -> None:
            if tab != self.tab:
                self.show_tab(tab)
            self.set_search(search)

        return self.restore_when_shown or restore

    @property
    def env_in_view(self) -> str:
        """What the screen shows. Anything that plays or edits settings uses `session.env`."""
        return self._scope_now()[1]

    @property
    def session_in_view(self) -> Session:
        return self.session.pinned_to(self.env_in_view)

    def _scope_now(self) -> tuple[str | None, str]:
        visit = self.context.navigator.visit_of(self)
        usual = self.context.scope.watched_env if self.WATCHES else self.session.env
        return self.session.agent, (visit and visit.env) or usual

    @property
    def tab_count(self) -> int:
        return 1

    def applies(self, action: str) -> bool:
        return True

    def why_not(self, action: str) -> str | None:
        return None

    def default_message(self) -> Span | None:
        return None

    def compose(self) -> ComposeResult:
        yield self._bars["status"]
        yield self._bars["screens"]
        yield from self.compose_banner()
        yield Container(*self.compose_panes(), id="panes")
        yield self._bars["message"]
        yield self._bars["footer"]

    def on_mount(self) -> None:
        self.set_focus(self.first_pane)
        self.bindings_updated_signal.subscribe(self, lambda _: self.paint_bars())
        self._reloads_at_mount = self.context.reloads
        attempt(self.app, self.reload)

    def on_screen_resume(self) -> None:
        reloads, self._reloads_at_mount = self._reloads_at_mount, None
        is_fresh = reloads == self.context.reloads and self._scope == self._scope_now()
        if is_fresh and self.OPENS_WITH_ONE_RELOAD and not self.restore_when_shown:
            self.paint_bars()
        # After quick keys this arrives late, when the user has left and the scope has moved on.
        elif self in self.app.screen_stack:
            attempt(self.app, self.catch_up)

    def catch_up(self) -> None:
        self.follow_scope()
        restore, self.restore_when_shown = self.restore_when_shown, None
        if restore:
            restore()
        self.reload()
        self.paint_bars()

    def follow_scope(self) -> None:
        if self._scope != (scope := self._scope_now()):
            self._scope = scope
            self.scope_changed()

    def show_agent(self, agent: str | None) -> None:
        """Widen the scope to all agents, if it hides this one."""
        if agent and self.session.agent not in (None, agent):
            self.session.agent = None
            self.follow_scope()

    def arrive(self, target: object, visit: Visit) -> None:
        def show() -> None:
            self.follow_scope()
            self.clear_search()
            self.set_focus(self.first_pane)
            self.show_target(target)
            visit.search, visit.pane = self.search_text, self.focused
            self.reload()
            self.paint_bars()

        if self.is_mounted:
            show()
        else:
            self.call_later(attempt, self.app, show)

    def on_resize(self) -> None:
        self.set_class(self.size.width >= SIDE_BY_SIDE_FROM, "-wide")
        self.paint_bars()

    @property
    def first_pane(self) -> Widget:
        return self.query(Pane).first()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if is_typing(self):
            return action in ("back", "next_pane", "previous_pane")
        if action == "search":
            return self.SEARCH_HINT is not None
        if action == "tab":
            return self.tab_count > 1
        return self.applies(action)

    def paint_bars(self) -> None:
        context, width = self.context, self.app.size.width
        bindings = declared_bindings(self)
        key_of = {str(active.binding.id): active.binding.key for active in bindings}.get
        self._bars["status"].show(
            bars.where_items(context, self.env_in_view, width, key_of, is_both=self.SHOWS_BOTH),
            bars.health_items(context, key_of),
            "danger" if self.env_in_view == PRODUCTION else "bar",
        )
        tally = bars.tally_items(context)
        self._bars["screens"].show(
            bars.screen_items(self.app.current_mode, width, tally, key_of), tally
        )
        message, visit = bars.message_items(context, self.default_message()), self._visit
        if visit and not message:
            message = [bars.way_back_item(visit.back_to, key_of)]
        self._bars["message"].show(message)
        shown = [active.binding for active in bindings if active.binding.show]
        items = bars.footer_items(
            (binding, self.app.get_key_display(binding), not self.why_not(binding.action))
            for binding in shown
        )
        if self._field and self._field.has_focus:
            back = key_name("app.back", "esc")
            items = [
                Item(((" ⏎ ", "key"), ("keep the filter ", "plain"))),
                Item(((f" {back} ", "key"), ("clear ", "plain")), key_of("app.back")),
            ]
        pinned = [
            item
            for item in items
            if item.key and item.key in (key_of("app.search"), key_of("app.help"))
        ]
        self._bars["footer"].show([item for item in items if item not in pinned], pinned, "bar")

    def action_go(self, name: str) -> None:
        self.context.go(name)

    def action_next_pane(self) -> None:
        self.focus_next()

    def action_previous_pane(self) -> None:
        self.focus_previous()

    def action_tab(self, step: int) -> None:
        self.show_tab((self.tab + step) % self.tab_count)

    def on_pane_tab_chosen(self, chosen: Pane.TabChosen) -> None:
        if chosen.pane is self.first_pane:
            self.show_tab(chosen.index)

    @property
    def _visit(self) -> Visit | None:
        return self.context.navigator.visit_of(self)

    def action_back(self) -> None:
        visit = self._visit
        is_on_target = visit and self.focused in (visit.pane, self.first_pane)
        if visit and is_on_target and self.search_text in (visit.search, ""):
            self.context.navigator.back()
        elif not is_typing(self) and self.focused is not self.first_pane:
            self.set_focus(self.first_pane)
        elif self._field and self._field.display:
            self.clear_search()
        elif len(self.app.screen_stack) > 1:
            self.app.pop_screen()

    def clear_search(self) -> None:
        if self._field:
            self._field.display = False
            self._field.clear()
            self.set_focus(self.first_pane)
        self._search_for("")

    async def action_search(self) -> None:
        self.set_focus(await self.show_search(self.search_text))

    def set_search(self, text: str) -> None:
        """It filters at once; the field that shows it follows."""
        if text:
            self._search_for(text)
            self.call_later(self._show_kept_search)
        else:
            self.clear_search()

    async def _show_kept_search(self) -> None:
        if self.search_text:
            await self.show_search(self.search_text)

    async def show_search(self, text: str) -> "Field":
        if self._field is None:
            self._field = widgets.field.Field(hint=self.SEARCH_HINT or "", id="search")
            self._field.submitted, self._field.stepped = self._keep_search, self._step_in_search
            await self.mount(self._field, before=self._bars["message"])
        self._field.display = True
        self._field.value = text
        self._field.action_end()
        self._search_for(text)
        return self._field

    def on_input_changed(self, changed: Message) -> None:
        if self._field and changed.control is self._field:
            self._search_for(self._field.value)

    def _keep_search(self) -> None:
        if self._field:
            self._search_for(self._field.value)
            self._field.display = bool(self.search_text.strip())
            self.set_focus(self.first_pane)

    def _step_in_search(self, rows: int) -> None:
        if self._field and isinstance(pane := self.first_pane, Pane):
            self._search_for(self._field.value)
            pane.move_by(rows)

    def _search_for(self, text: str) -> None:
        if text != self.search_text:
            self.search_text = text
            attempt(self.app, self.searched)

    def action_scope(self) -> None:
        self.app.push_screen(self.context.factory.scope(self))

    def action_chat(self) -> None:
        self.app.push_screen(self.context.factory.chat(self.context))

    def action_links(self) -> None:
        self.app.push_screen(self.context.factory.links(self))

    def action_alert(self) -> None:
        bell.open_alert(self.context)

    def action_outbox(self) -> None:
        self.app.push_screen(self.context.factory.outbox(self.context))

    def action_agent_output(self) -> None:
        self.app.push_screen(self.context.factory.agent_output(self.context))

    def action_help(self) -> None:
        self.app.push_screen(self.context.factory.help(self))
