"""One line in place of a screen that would not fit. It keeps keys from acting unseen."""

from typing import Any

from textual import events
from textual.app import App
from textual.geometry import Size
from textual.screen import ModalScreen

from pinecall_tui.widgets.textual_patches import ResizeSafeScreen

MIN_SIZE = Size(60, 16)


def is_too_small(size: Size) -> bool:
    return size.width < MIN_SIZE.width or size.height < MIN_SIZE.height


def cover_if_too_small(app: App[Any]) -> None:
    if is_too_small(app.size) and app.screen_stack and not isinstance(app.screen, TooSmall):
        app.push_screen(TooSmall())


class TooSmall(ModalScreen[None], ResizeSafeScreen, inherit_bindings=False):
    DEFAULT_CSS = "TooSmall { background: $background; content-align: center middle; }"

    def render(self) -> str:
        return f"Too small: {MIN_SIZE.width}x{MIN_SIZE.height} needed."

    def on_resize(self) -> None:
        if self.is_active and not is_too_small(self.app.size):
            self.dismiss()

    def on_screen_resume(self) -> None:
        self.on_resize()

    def on_screen_suspend(self) -> None:
        """Work that ends meanwhile may open a question on top of this."""
        self.app.call_later(cover_if_too_small, self.app)

    def take_key(self, key: events.Key) -> bool:
        if key.key == "q":
            self.app.exit()
        return key.key != "ctrl+c"
