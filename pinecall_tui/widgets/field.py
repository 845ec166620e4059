"""A line to type in."""

from collections.abc import Callable

from textual.widgets import Input

from pinecall_tui.core.text import clean
from pinecall_tui.widgets.keys import bind


class Field(Input):
    DEFAULT_CSS = """
    Field, Field:focus { border: none; height: 1; padding: 0 1; background: $panel; }
    """
    BINDINGS = [
        bind("field.below", "down", "Move down without leaving the field", action="step(1)"),
        bind("field.above", "up", "Move up without leaving the field", action="step(-1)"),
    ]

    def __init__(self, value: str = "", *, hint: str = "", id: str | None = None) -> None:
        super().__init__(clean(value), placeholder=hint, id=id, select_on_focus=False)
        self.cursor_blink = False
        # Called at once, unlike a message: the next key must find their work done.
        self.submitted: Callable[[], object] = lambda: None
        self.stepped: Callable[[int], object] = lambda rows: None

    def type_character(self, character: str) -> None:
        self.replace(character, *self.selection)

    async def action_submit(self) -> None:
        self.submitted()

    def validate_value(self, value: str) -> str:
        """What is pasted may contain an escape sequence, and a field is painted as it is."""
        return value if value.isprintable() else clean(value).replace("\n", " ")

    def action_step(self, rows: int) -> None:
        self.stepped(rows)
