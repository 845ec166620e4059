"""The Textual app: its screens, its palette, and the way a key reaches an action."""

import asyncio
import functools
import signal
import sys
import unicodedata
from collections.abc import Mapping
from typing import Any

from textual import events
from textual.dom import DOMNode
from textual.theme import BUILTIN_THEMES

from pinecall_tui.actions.session import Session
from pinecall_tui.core.config import Config
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import use_keys
from pinecall_tui.core.text import suggestion
from pinecall_tui.screens import frame
from pinecall_tui.screens.factory import ScreenFactory
from pinecall_tui.screens.frame.context import AppContext, warn
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.screens.frame.screen import Frame, is_typing
from pinecall_tui.screens.frame.too_small import cover_if_too_small
from pinecall_tui.widgets.keys import bind, spelled
from pinecall_tui.widgets.paint import THEMES
from pinecall_tui.widgets.textual_patches import PatchedApp, binding_of

HOME = "cases"
INTERRUPTED = 130


class HarnessApp(PatchedApp, inherit_bindings=False):
    """`run` returns the name of what to open next, if anything."""

    TITLE = "pinecall-tui"
    AUTO_FOCUS = None
    CSS = "Toast { width: 70; max-width: 90%; } ToastRack { margin-bottom: 2; }"
    BINDINGS = [
        bind("app.palette", "ctrl+p", "Find any action by name", action="command_palette"),
        bind("app.theme", "ctrl+t", "Switch between light and dark", action="flip_theme"),
        bind("app.quit", "q,ctrl+q", "Quit"),
        bind("app.interrupt", "ctrl+c", "Quit, with exit code 130"),
    ]

    def __init__(self, options: LaunchOptions, config: Config) -> None:
        session = options.session if options.session and options.session.known_identity else None
        if session:
            # Straight to the inbox, without a blank screen built first.
            self.DEFAULT_MODE = HOME  # type: ignore[misc]
        super().__init__()
        self.options, self.config = options, config
        self.context: AppContext | None = None
        self._opened_on_inbox = session is not None
        self.animation_level = "none"
        themes = [theme.name for theme in THEMES] + list(BUILTIN_THEMES)
        if config.theme not in themes:
            hint = suggestion(config.theme, themes) or " Try pinecall-dark or pinecall-light."
            raise Problem(f"The config's theme, {config.theme!r}, does not exist.{hint}")
        for theme in THEMES:
            self.register_theme(theme)
        self.set_first_theme(config.theme)
        self.set_keymap(config.keys)
        use_keys({name: spelled(keys) for name, keys in config.keys.items()})
        if session:
            self._prepare(session)

    def _prepare(self, session: Session) -> None:
        identity, options = session.identity, self.options
        if identity.is_token:
            session.env = identity.env
        context = self.context = AppContext(self, session, ScreenFactory(), is_demo=options.is_demo)
        session.agent = context.scope.agent_at_launch(uses_saved=options.case is None)
        for main in MAIN_SCREENS:
            self.add_mode(main.name, functools.partial(context.screen, main.name))
        context.screen(HOME).case_to_open = options.case

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP):
                leave = functools.partial(self.exit, return_code=128 + number)
                asyncio.get_running_loop().add_signal_handler(number, leave)
        if self.context is None:
            self.push_screen(frame.welcome.Welcome(self.options, self._enter))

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
        """Start what can wait until the first frame is drawn."""
        assert self.context
        context = self.context
        context.background.start_sync()
        context.background.finish_leftovers(functools.partial(warn, self))
        self.set_interval(30, context.reload_soon)
        warnings = list(self.config.warnings)
        if self.config.keys:
            warnings += frame.keymap.keymap_warnings(self.config.keys)
        if barred := context.session.identity.barred_from(context.session.env):
            warnings.append(barred)
        if warnings:
            warn(self, "\n".join(warnings))

    async def route_key(self, key: events.Key) -> bool:
        if self.context:
            self.context.note_use()
        self.app_focus = True
        screen = self.screen
        if is_typing(screen):
            return await self._type_in_field(key)
        if take_key := getattr(screen, "take_key", None):
            try:
                if take_key(key):
                    return True
            except Problem as problem:
                warn(self, str(problem))
                return True
        if (active := binding_of(screen, key.key)) and active.binding.id:
            await self.run_action(active.binding.action, active.node)
            return True
        if key.key == "ctrl+c":
            self.action_interrupt()
        # A key that means nothing now must not be kept for whatever opens next.
        return isinstance(screen, Frame) and key.is_printable

    def route_paste(self, text: str) -> None:
        self.app_focus = True
        if type_text := getattr(self.focused, "type_text", None):
            type_text(text)

    async def _type_in_field(self, key: events.Key) -> bool:
        """Typed at once: a queued letter would overtake the backspace or enter before it."""
        if (type_text := getattr(self.focused, "type_text", None)) is None:
            return False
        # Not `is_printable`, which leaves out joiners and every space but the ASCII one.
        if key.character and unicodedata.category(key.character[0]) != "Cc":
            type_text(key.character)
        elif active := binding_of(self.screen, key.key):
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
        await self.wait_for_screen()
        return is_done

    def on_resize(self) -> None:
        self.call_later(self._check_size)

    def _check_size(self) -> None:
        cover_if_too_small(self)

    def action_command_palette(self) -> None:
        if not self.screen.is_modal:
            self.push_screen(frame.help.CommandPalette(self.screen))

    def action_flip_theme(self) -> None:
        self.theme = THEMES[self.current_theme.dark].name

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)
