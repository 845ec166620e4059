"""A line to type in."""

import re
from collections.abc import Callable

from textual.binding import BindingType
from textual.widgets import Input

from pinecall_tui.core.text import clean
from pinecall_tui.widgets.keys import bind

STEP_KEYS: list[BindingType] = [
    bind("field.below", "down", "Move down without leaving the field", action="step(1)"),
    bind("field.above", "up", "Move up without leaving the field", action="step(-1)"),
]
# All but the tabs, joiners and marks that `clean` drops, and that emoji and some scripts need.
_TO_CLEAN = re.compile(
    "[^\t\u200d-\u200f\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e01ef]+"
)


def editable(text: str) -> str:
    """A field is painted as it is, so no control character may enter it. The spelling stays."""
    return _TO_CLEAN.sub(lambda part: clean(part[0]), text)


def _on_one_line(text: str) -> str:
    return re.sub("[\n\t]+", " ", editable(text).strip("\n"))


class Field(Input):
    DEFAULT_CSS = """
    Field, Field:focus { border: none; height: 1; padding: 0 1; background: $panel; }
    """
    BINDINGS = STEP_KEYS

    def __init__(self, value: str = "", *, hint: str = "", id: str | None = None) -> None:
        super().__init__(_on_one_line(value), placeholder=hint, id=id, select_on_focus=False)
        self.cursor_blink = False
        # Called at once, unlike a message: the next key must find their work done.
        self.submitted: Callable[[], object] = lambda: None
        self.stepped: Callable[[int], object] = lambda rows: None

    def type_text(self, text: str) -> None:
        """A key or a paste. Several lines are joined with spaces."""
        self.replace(_on_one_line(text), *self.selection)

    def select_a_number(self) -> None:
        """Words get added to, but a number gets replaced: 50 typed after 10 is not 1050."""
        if re.fullmatch(r"-?[\d.]+", self.value):
            self.select_all()

    async def action_submit(self) -> None:
        self.submitted()

    def validate_value(self, value: str) -> str:
        return value if value.isprintable() else _on_one_line(value)

    def action_step(self, rows: int) -> None:
        self.stepped(rows)
