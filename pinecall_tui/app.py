"""The Textual app: its screens, its palette, and the way a key reaches an action."""

import asyncio
import functools
import signal
import sys
from collections.abc import Mapping
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.theme import BUILTIN_THEMES
from textual.widget import AwaitMount

from pinecall_tui.actions.agents.choose import local_choices
from pinecall_tui.actions.session import Session
from pinecall_tui.core.config import Config
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import suggestion
from pinecall_tui.screens.frame.context import AppContext, warn
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.screens.frame.screen import Frame, is_typing
from pinecall_tui.screens.frame.too_small import cover_if_too_small
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import THEMES
from pinecall_tui.widgets.resize_safe_screen import ResizeSafeScreen

HOME = "cases"
INTERRUPTED = 130


class HarnessApp(App[str], inherit_bindings=False):
    """It ends with the name of what should be opened next, if anything."""

    TITLE = "pinecall-tui"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    # Textual's selection crashes on a click that comes before a screen's first layout.
    ALLOW_SELECT = False
    CSS = "Toast { width: 70; max-width: 90%; } ToastRack { margin-bottom: 2; }"
    BINDINGS = [
        bind("app.palette", "ctrl+p", "Find any action by name", action="command_palette"),
        bind("app.theme", "ctrl+t", "Switch between light and dark", action="flip_theme"),
        bind("app.quit", "q,ctrl+q", "Quit"),
        bind("app.interrupt", "ctrl+c", "Quit, with exit code 130"),
    ]

    def __init__(self, options: LaunchOptions, config: Config) -> None:
        known = options.session if options.session and options.session.known_identity else None
        if known:
            # Straight to the inbox, without a blank screen built first.
            self.DEFAULT_MODE = HOME  # type: ignore[misc]
        super().__init__()
        self.options, self.config = options, config
        self.context: AppContext | None = None
        self._opened_on_inbox = known is not None
        self.crash: Exception | None = None
        self.animation_level = "none"
        themes = [theme.name for theme in THEMES] + list(BUILTIN_THEMES)
        if config.theme not in themes:
            hint = suggestion(config.theme, themes) or " Try pinecall-dark or pinecall-light."
            raise Problem(f"The config's theme, {config.theme!r}, does not exist.{hint}")
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = self._styled_for = config.theme
        self.stylesheet.set_variables(self.get_css_variables())
        self.set_keymap(config.keys)
        if known:
            self._prepare(known)

    def get_default_screen(self) -> ResizeSafeScreen:
        return ResizeSafeScreen()

    def _prepare(self, session: Session) -> None:
        identity, options = session.identity, self.options
        if identity.is_token:
            session.env = identity.env
        if len(own := local_choices(session)) == 1:
            session.agent = own[0]
        context = self.context = AppContext(self, session, is_demo=options.is_demo)
        for place in MAIN_SCREENS:
            self.add_mode(place.name, functools.partial(context.screen, place.name))
        context.screen(HOME).awaited = options.case

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP):
                leave = functools.partial(self.exit, return_code=128 + number)
                asyncio.get_running_loop().add_signal_handler(number, leave)
        if self.context is None:
            from pinecall_tui.screens.frame.welcome import Welcome

            self.push_screen(Welcome(self.options, self._enter))

    def _enter(self, session: Session) -> None:
        async def show_inbox() -> None:
            await self.switch_mode(HOME)
            self._check_size()
            self.screen.call_after_refresh(self._begin)

        self._prepare(session)
        self.call_later(show_inbox)

    def on_ready(self) -> None:
        self._check_size()
        if self._opened_on_inbox:
            self._begin()

    def _begin(self) -> None:
        """What can wait until the first frame is out."""
        assert self.context
        context = self.context
        context.start_sync()
        self.set_interval(30, context.reload_soon)
        warnings = list(self.config.warnings)
        if self.config.keys:
            from pinecall_tui.screens.frame.keymap import keymap_warnings

            warnings += keymap_warnings(self.config.keys)
        if barred := context.session.identity.barred_from(context.session.env):
            warnings.append(barred)
        if warnings:
            warn(self, "\n".join(warnings))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and await self._take(event):
            return
        await super().on_event(event)

    async def _take(self, key: events.Key) -> bool:
        """Finish a key's action before the next key is looked at.

        Textual queues keys at the focused widget, so the `a` of a fast `/ab` would approve.
        """
        if self.context:
            self.context.note_use()
        self.app_focus = True
        screen = self.screen
        if is_typing(screen):
            return await self._type(key)
        if take_key := getattr(screen, "take_key", None):
            try:
                if take_key(key):
                    return True
            except Problem as problem:
                warn(self, str(problem))
                return True
        if (active := screen.active_bindings.get(key.key)) and active.binding.id:
            await self.run_action(active.binding.action, active.node)
            return True
        if key.key == "ctrl+c":
            self.action_interrupt()
        # A key that means nothing now must not be kept for whatever opens next.
        return isinstance(screen, Frame) and key.is_printable

    async def _type(self, key: events.Key) -> bool:
        """In order too: queued, a letter would overtake the backspace or enter before it."""
        if (type_character := getattr(self.focused, "type_character", None)) is None:
            return False
        if key.is_printable:
            type_character(key.character)
        elif active := self.screen.active_bindings.get(key.key):
            await self.run_action(active.binding.action, active.node)
        return True

    async def run_action(
        self,
        action: Any,
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """The one place where an action's refusal is shown."""
        try:
            if isinstance(default_namespace, Frame) and (why := default_namespace.why_not(action)):
                raise Problem(why)
            is_done = await super().run_action(action, default_namespace, namespaces)
        except Problem as problem:
            warn(self, str(problem))
            return True
        if not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])
        return is_done

    def on_resize(self) -> None:
        self.call_later(self._check_size)

    def _check_size(self) -> None:
        cover_if_too_small(self)

    def action_command_palette(self) -> None:
        from pinecall_tui.screens.frame.help import CommandPalette

        if not self.screen.is_modal:
            self.push_screen(CommandPalette(self.screen))

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every sheet again as it starts, for a theme that has not changed."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def action_flip_theme(self) -> None:
        self.theme = THEMES[self.current_theme.dark].name

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        self.panic()

    def panic(self, *_report: object) -> None:
        """Textual's own report prints messages and local variables, which hold callers' words."""
        self.crash = self.crash or RuntimeError("Textual could not read the terminal")
        super().panic()
