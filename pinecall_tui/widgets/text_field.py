"""Several lines to type in. Textual's editor is slow to import, so the first frame never does."""

from collections.abc import Callable

from textual.binding import Binding
from textual.geometry import Offset
from textual.widgets import TextArea

from pinecall_tui.widgets.field import STEP_KEYS, editable

MOST_ROWS = 8


class TextField(TextArea):
    """It grows with its text. Enter starts a new line, unless `submits_on_enter`."""

    DEFAULT_CSS = f"""
    TextField, TextField:focus {{
        border: none; height: auto; max-height: {MOST_ROWS}; padding: 0 1; background: $panel;
        scrollbar-size-vertical: 1; scrollbar-background: $panel; scrollbar-color: $foreground 40%;
    }}
    """
    BINDINGS = [
        *STEP_KEYS,
        Binding("enter", "enter", show=False),
        Binding("ctrl+j,shift+enter", "new_line", show=False),
    ]

    def __init__(self, value: str = "", *, hint: str = "", submits_on_enter: bool = False) -> None:
        super().__init__(editable(value), placeholder=hint, highlight_cursor_line=False)
        self.cursor_blink = self.match_cursor_bracket = False
        self._submits_on_enter = submits_on_enter
        self.submitted: Callable[[], object] = lambda: None
        self.stepped: Callable[[int], object] = lambda rows: None

    @property
    def value(self) -> str:
        return self.text

    @value.setter
    def value(self, value: str) -> None:
        self.select_all()
        self.type_text(value)

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """Textual asks in the middle of an undo, and crashes if the cursor's line is gone."""
        if self.cursor_location[0] >= self.document.line_count:
            return Offset()
        return super().scroll_cursor_visible(center, animate)

    def type_text(self, text: str) -> None:
        edit = self.replace(editable(text), *self.selection, maintain_selection_offset=False)
        self.move_cursor(edit.end_location)

    def action_paste(self) -> None:
        self.type_text(self.app.clipboard)

    def action_new_line(self) -> None:
        self.type_text("\n")

    def action_enter(self) -> None:
        (self.submitted if self._submits_on_enter else self.action_new_line)()

    def action_step(self, rows: int) -> None:
        """Within the text, and from its first or last row to the next field."""
        if rows < 0 and not self.navigator.is_first_wrapped_line(self.cursor_location):
            self.action_cursor_up()
        elif rows > 0 and not self.navigator.is_last_wrapped_line(self.cursor_location):
            self.action_cursor_down()
        else:
            self.stepped(rows)
