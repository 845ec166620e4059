"""Where we override Textual's internals. Check each at an upgrade, and `textual_import` too."""

import contextlib
import functools
import re
import sys
import threading
from collections.abc import Iterator
from encodings import utf_8
from typing import TYPE_CHECKING

from textual import events
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.app import App
from textual.binding import ActiveBinding, BindingsMap
from textual.dom import DOMNode
from textual.filter import ANSIToTruecolor
from textual.geometry import Region
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import AwaitMount, Widget

if sys.platform != "win32":
    from textual.drivers import linux_driver
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# The kitty protocol's `ESC [ key ; modifiers ; code point : code point … u`.
_KEY_WITH_TEXT = re.compile(r"(\x1b\[[\d:]*;[\d:]*;)([\d:]++)(?!;)")
_UNFINISHED = re.compile(r"\x1b(\[[\d:;]*)?\Z")


class ResizeSafeScreen(Screen[None], inherit_bindings=False):
    """The base of all our screens."""

    _has_first_resume = False
    _pane_chain: tuple[list[DOMNode], list[tuple[DOMNode, BindingsMap]]] = ([], [])

    def post_message(self, message: Message) -> bool:
        """Textual resumes a new mode's screen twice, and styles it again each time."""
        if isinstance(message, events.ScreenSuspend):
            self._has_first_resume = False
        elif isinstance(message, events.ScreenResume) and not self.is_mounted:
            if self._has_first_resume:
                return False
            self._has_first_resume, message.refresh_styles = True, False
        return super().post_message(message)

    def _compositor_refresh(self) -> None:
        """In a batch Textual would draw a frame, drop it, and next show only what has changed."""
        if not (self.app._batch_count and self is self.app.screen):
            super()._compositor_refresh()

    @property
    def _binding_chain(self) -> list[tuple[DOMNode, BindingsMap]]:
        """Textual builds it at each use. While a pane has the focus, it cannot change."""
        if not isinstance(self.focused, RepaintsOnFocus):
            return super()._binding_chain
        if (nodes := self.focused.ancestors_with_self) != self._pane_chain[0]:
            self._pane_chain = (nodes, super()._binding_chain)
        return self._pane_chain[1]

    def check_message_enabled(self, message: Message) -> bool:
        """A screen sends itself each size that it takes, so two sizes would alternate for ever."""
        is_stale = isinstance(message, events.Resize) and message.size != self.app.size
        return not is_stale and super().check_message_enabled(message)


def binding_of(screen: Screen[object], key: str) -> ActiveBinding | None:
    """As `active_bindings[key]`, which would first ask of every other action whether it applies."""
    found = [
        ActiveBinding(node, binding, bool(state), binding.tooltip)
        for node, bindings in screen._modal_binding_chain
        for binding in bindings.key_to_bindings.get(key, ())
        if (state := screen.app._check_action_state(binding.action, node)) is not False
    ]
    return max(found, key=lambda active: active.binding.priority, default=None)


class PaintsItself(Widget):
    """Its `render_line` gives whole rows in their final colours."""

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual would look up borders, tint and filters for each row: half of a repaint."""
        cache, width = self._styles_cache, self.outer_size.width
        is_plain = (
            crop.column_span == (0, width)
            and self.opacity == 1
            and not any(self.styles.gutter)
            and not self.app.current_theme.ansi
            and all(isinstance(each, ANSIToTruecolor) for each in self.get_line_filters())
        )
        if not is_plain:
            return super().render_lines(crop)
        if cache._width != width:
            cache.clear()
            cache._width = width
        for y in crop.line_range:
            if cache.is_dirty(y) or y not in cache._cache:
                cache._cache[y] = self.render_line(y)
        cache._dirty_lines.difference_update(crop.line_range)
        return [cache._cache[y] for y in crop.line_range]


class RepaintsOnFocus(PaintsItself):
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

    def route_paste(self, text: str) -> None:
        """Put it in the field at once, or a key that follows it would overtake it."""
        raise NotImplementedError

    async def on_event(self, event: events.Event) -> None:
        """Textual queues keys at the focused widget, so the `a` of a fast `/ab` would approve."""
        if isinstance(event, events.Key) and not event.is_forwarded and await self.route_key(event):
            return
        # `run_test` removes the screens while the app still takes messages.
        if isinstance(event, events.Callback | events.Timer) and not self.is_running:
            return
        if isinstance(event, events.Paste):
            self.route_paste(event.text)
            return
        await super().on_event(event)

    async def wait_for_screen(self) -> None:
        """Textual mounts a new screen later, and the next key must not arrive before that."""
        if not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])

    def delay_update(self, delay: float = 0.05) -> None:
        """Textual paints nothing for all of this time at each change of screen."""
        self._begin_batch()

        @functools.cache
        def end_batch() -> None:
            self._end_batch()
            if not self._batch_count:
                self.screen.refresh()

        # It ends once the new screen has caught up. The timer is for one that closes first.
        self.call_later(lambda: self.screen.call_later(end_batch))
        self.set_timer(delay, end_batch)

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


class TextKeepingParser(XTermParser):
    """Textual gives up on an escape sequence at 32 bytes, and replays it as keys.

    An input method commits a whole phrase as one sequence, so that is split into one for each
    character. Raising the limit would not do: Textual's pattern takes cubic time. An escape inside
    a paste is made visible, or the text after it would be replayed as keys too.
    """

    # The start of a sequence that Textual already has, and whose end is in the next read.
    _unfinished = ""
    # None outside a paste.
    _pasted: str | None = None

    def feed(self, data: str) -> Iterator[Message]:
        if not data:
            yield from super().feed(data)
        while data:
            ready, data = self._take_keys(data) if self._pasted is None else self._take_paste(data)
            if ready:
                yield from super().feed(ready)

    def _take_keys(self, data: str) -> tuple[str, str]:
        known = self._unfinished
        keys, paste_start, rest = (known + data).partition(BRACKETED_PASTE_START)
        keys = _KEY_WITH_TEXT.sub(lambda key: key[1] + key[2].replace(":", f"u{key[1]}"), keys)
        keys += paste_start
        self._unfinished = found[0] if (found := _UNFINISHED.search(keys)) else ""
        self._pasted = "" if paste_start else None
        return keys[len(known) :], rest

    def _take_paste(self, data: str) -> tuple[str, str]:
        text, paste_end, rest = f"{self._pasted}{data}".partition(BRACKETED_PASTE_END)
        self._pasted = None if paste_end else text
        return paste_end and text.replace("\x1b", "␛") + paste_end, rest


class _TerminalDecoder(utf_8.IncrementalDecoder):
    def __init__(self) -> None:
        # One byte that is not UTF-8, as Alt+key is in some terminals, would end Textual's reader.
        super().__init__(errors="replace")

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        """A closed terminal reads as empty, and without a signal Textual would spin on it."""
        if not input:
            raise EOFError
        return super().decode(input, final)


def patch_terminal_input() -> None:
    if sys.platform != "win32":
        vars(linux_driver).update(
            getincrementaldecoder=lambda _name: _TerminalDecoder, XTermParser=TextKeepingParser
        )
