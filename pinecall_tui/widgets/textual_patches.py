"""Every place where we override or patch Textual's internals. Check each at an upgrade."""

import codecs
import contextlib
import functools
import sys
import threading
from collections.abc import Iterator

from textual import events
from textual.app import App
from textual.message import Message
from textual.screen import Screen
from textual.widget import AwaitMount, Widget

if sys.platform != "win32":
    from textual.drivers import linux_driver


class ResizeSafeScreen(Screen[None], inherit_bindings=False):
    """The base of all our screens."""

    def check_message_enabled(self, message: Message) -> bool:
        """A screen sends itself each size that it takes, so two sizes would alternate for ever."""
        is_stale = isinstance(message, events.Resize) and message.size != self.app.size
        return not is_stale and super().check_message_enabled(message)


class RepaintsOnFocus(Widget):
    def watch_has_focus(self, _has_focus: bool) -> None:
        """Textual would apply the stylesheet again, which a widget that paints itself can skip."""
        self.refresh()


class PatchedApp(App[str], inherit_bindings=False):
    # Textual's selection crashes on a click that comes before a screen's first layout.
    ALLOW_SELECT = False
    # Textual's palette crashes on a key that is typed ahead.
    ENABLE_COMMAND_PALETTE = False

    # The first unexpected error, for the caller to report once the terminal is restored.
    crash: Exception | None = None
    _styled_for: str | None = None

    def get_default_screen(self) -> ResizeSafeScreen:
        return ResizeSafeScreen()

    async def route_key(self, key: events.Key) -> bool:
        """Run the key's action to its end. False leaves the key to Textual."""
        raise NotImplementedError

    async def on_event(self, event: events.Event) -> None:
        """Textual queues keys at the focused widget, so the `a` of a fast `/ab` would approve."""
        if isinstance(event, events.Key) and not event.is_forwarded and await self.route_key(event):
            return
        await super().on_event(event)

    async def wait_for_screen(self) -> None:
        """Textual mounts a new screen later, and the next key must not arrive before that."""
        if not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])

    def set_first_theme(self, name: str) -> None:
        """Before the app runs, so that `refresh_css` has nothing to do at launch."""
        self.theme = self._styled_for = name
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every sheet again as it starts, for a theme that has not changed."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def _handle_exception(self, error: Exception) -> None:
        """Textual has no public way to get the error that ended the app."""
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual's traceback prints local variables, which contain callers' words and the key."""
        self.panic()

    def panic(self, *_report: object) -> None:
        """Drops the report that Textual would print, for the same reason."""
        self.crash = self.crash or RuntimeError("Textual could not read the terminal")
        super().panic()

    @contextlib.contextmanager
    def catching_thread_errors(self) -> Iterator[None]:
        """Textual captures stderr, so an error in a thread would vanish. Here it ends the app."""

        def crash_with(error: Exception) -> None:
            raise error

        def forward(thrown: threading.ExceptHookArgs) -> None:
            if isinstance(thrown.exc_value, Exception):
                with contextlib.suppress(RuntimeError):
                    self.call_later(crash_with, thrown.exc_value)

        previous, threading.excepthook = threading.excepthook, forward
        try:
            yield
        finally:
            threading.excepthook = previous


def tolerate_invalid_bytes() -> None:
    """One byte that is not UTF-8, as Alt+key is in some terminals, would end Textual's reader."""
    if sys.platform != "win32":
        lenient = functools.partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _name: lenient
