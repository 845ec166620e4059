"""One line in place of a screen that would not fit. It keeps keys from acting unseen."""

from textual import events
from textual.geometry import Size
from textual.screen import ModalScreen

LEAST = Size(60, 16)


def is_too_small(size: Size) -> bool:
    return size.width < LEAST.width or size.height < LEAST.height


class TooSmall(ModalScreen[None], inherit_bindings=False):
    DEFAULT_CSS = "TooSmall { background: $background; content-align: center middle; }"

    def render(self) -> str:
        return f"Too small: {LEAST.width}x{LEAST.height} needed."

    def on_resize(self) -> None:
        if self.is_active and not is_too_small(self.app.size):
            self.dismiss()

    def on_screen_resume(self) -> None:
        self.on_resize()

    def take_key(self, key: events.Key) -> bool:
        if key.key == "q":
            self.app.exit()
        return key.key != "ctrl+c"
