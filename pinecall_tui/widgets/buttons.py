"""Buttons that each show their key. A click presses that key, so both do the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import ItemGrid
from textual.content import Content
from textual.widgets import Static


@dataclass(frozen=True)
class Choice:
    key: str
    key_display: str
    label: str
    is_next_step: bool = False
    is_available: bool = True


class KeyButton(Static):
    """Not Textual's Button, whose long stylesheet made a row of them slow to show."""

    key = ""

    def on_click(self, event: events.Click) -> None:
        event.stop()
        self.app.post_message(events.Key(self.key, None))


class Buttons(ItemGrid):
    DEFAULT_CSS = """
    Buttons { height: auto; grid-gutter: 0 1; grid-rows: 1; padding: 0 1; }
    Buttons KeyButton {
        width: 1fr; text-wrap: nowrap; text-overflow: ellipsis;
        background: $panel; pointer: pointer;
    }
    Buttons KeyButton:hover { background: $primary 30%; }
    Buttons KeyButton.-suggested { background: $primary; color: $button-color-foreground; }
    Buttons KeyButton.-unavailable { color: $foreground 45%; }
    """

    def __init__(self, choices: Sequence[Choice], *, width: int) -> None:
        super().__init__(min_column_width=width)
        self._choices = choices
        self._buttons = [KeyButton() for _ in choices]
        self._update_buttons()

    def compose(self) -> ComposeResult:
        yield from self._buttons

    def show(self, choices: Sequence[Choice]) -> None:
        if choices != self._choices:
            self._choices = choices
            self._update_buttons()

    def _update_buttons(self) -> None:
        # One that is not available still takes a click, to say why.
        for button, choice in zip(self._buttons, self._choices, strict=True):
            button.key = choice.key
            is_suggested = choice.is_next_step and choice.is_available
            is_highlighted = choice.is_available and not is_suggested
            key = (choice.key_display, "bold $primary" if is_highlighted else "bold")
            label = Content.assemble(key, " ", (choice.label, "bold" if is_suggested else ""))
            button.update(label, layout=False)
            button.set_class(is_suggested, "-suggested")
            button.set_class(not choice.is_available, "-unavailable")
