"""Questions. Each calls its answer at once, so a key typed ahead finds the work done."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import one_line
from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.buttons import Buttons, Choice
from pinecall_tui.widgets.field import Field
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page, rows_of
from pinecall_tui.widgets.pane import Pane
from pinecall_tui.widgets.rows import RowList
from pinecall_tui.widgets.textual_patches import ResizeSafeScreen

T = TypeVar("T")
_WIDTH = 84
# The frame, the gaps, and a row of the screen above and below.
_TRIM_ROWS = 6


@dataclass(frozen=True)
class Answer:
    key: str
    label: str
    then: Callable[[], object]


class Dialog(ModalScreen[None], ResizeSafeScreen, inherit_bindings=False):
    """Some lines to read, and answers that each have a key. The first is the one we suggest."""

    DEFAULT_CSS = f"""
    Dialog {{ align: center middle; background: $background 70%; }}
    Dialog > Vertical {{
        width: {_WIDTH}; max-width: 96%; height: auto; background: $background;
        border: round $primary; border-title-style: bold; border-title-color: $foreground;
    }}
    Dialog Field {{ margin: 0 2; }}
    Dialog Buttons {{ margin: 1 1 0 1; }}
    Dialog Page {{ margin-bottom: 1; }}
    Dialog.-plain Page {{ margin-bottom: 0; }}
    """
    BINDINGS = [
        bind("dialog.cancel", "escape", "Close without doing anything"),
        Binding("tab", "app.focus_next", show=False),
        Binding("shift+tab", "app.focus_previous", show=False),
    ]
    # The rows of any field that is taller than one.
    FIELD_ROWS = 0
    # What esc does, beside other answers.
    CLOSE_LABEL = "Cancel"

    def __init__(
        self, title: str, lines: Sequence[Line] = (), answers: Sequence[Answer] = ()
    ) -> None:
        super().__init__()
        self.page = Page(lines)
        self._title = title
        self.answers = answers
        self._is_answered = False

    def compose_fields(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        choices = [
            Choice(
                answer.key,
                "⏎" if answer.key == "enter" else answer.key,
                answer.label,
                answer is self.answers[0],
            )
            for answer in self.answers
        ]
        cancel = key_name("dialog.cancel", "esc")
        label = self.CLOSE_LABEL if choices else "Close"
        choices.append(Choice(self._cancel_key, cancel, label))
        self._choice_width = max(
            len(choice.key_display) + len(choice.label) + 3 for choice in choices
        )
        fields = list(self.compose_fields())
        self.set_class(not fields, "-plain")
        with Vertical() as box:
            box.border_title = Content(one_line(self._title))
            if self.page.lines:
                yield self.page
            yield from fields
            yield Buttons(choices, width=self._choice_width)

    @property
    def _cancel_key(self) -> str:
        bound = self.active_bindings.items()
        return next(
            (key for key, active in bound if active.binding.id == "dialog.cancel"), "escape"
        )

    def on_mount(self) -> None:
        self.fit()
        for field in self.query(Field):
            field.submitted, field.stepped = self.submit, self.step
        self.focus_first()

    def focus_first(self) -> None:
        if focusable := self.query("Field") or self.query("RowList") or self.query("Page"):
            self.set_focus(focusable.first())

    def on_resize(self) -> None:
        self.fit()

    @property
    def inner_width(self) -> int:
        return min(_WIDTH, self.app.size.width * 96 // 100) - 2

    @property
    def button_rows(self) -> int:
        buttons_a_row = max((self.inner_width - 4) // (self._choice_width + 1), 1)
        return math.ceil((len(self.answers) + 1) / buttons_a_row)

    def fit(self) -> None:
        """The panes share the rows that the fields and buttons leave, the shortest first."""
        field_rows = len(self.query("Field, Bar")) + self.FIELD_ROWS
        room = self.app.size.height - self.button_rows - field_rows - _TRIM_ROWS
        wanted: dict[Pane, int] = {
            rows: rows.row_count + rows.header_rows for rows in self.query(RowList)
        }
        if self.page.lines:
            wanted[self.page] = len(rows_of(self.page.lines, self.inner_width - 4))
        for done, pane in enumerate(sorted(wanted, key=wanted.__getitem__)):
            height = max(min(wanted[pane], room // (len(wanted) - done)), 1)
            pane.edge, pane.styles.height = 0, height
            room -= height

    def answer_for(self, key: str) -> Answer | None:
        return next((answer for answer in self.answers if answer.key == key), None)

    def submit(self) -> None:
        if answer := self.answer_for("enter"):
            self.finish(answer.then)

    def step(self, rows: int) -> None:
        """Up or down was pressed in a field."""
        (self.focus_next if rows > 0 else self.focus_previous)("Field")

    def take_key(self, event: events.Key) -> bool:
        if (answer := self.answer_for(event.key)) is None:
            return False
        self.finish(answer.then)
        return True

    def finish(self, then: Callable[[], object]) -> None:
        if self.is_active and not self._is_answered:
            self._is_answered = True
            self.dismiss()
            then()

    def action_cancel(self) -> None:
        self.finish(lambda: None)


class Picker(Dialog, Generic[T]):
    """One of a list."""

    def __init__(
        self,
        title: str,
        options: Sequence[tuple[T, Sequence[Span]]],
        then: Callable[[T], object],
        *,
        lines: Sequence[Line] = (),
        cursor: int = 0,
        verb: str = "Choose",
    ) -> None:
        super().__init__(
            title, lines, [Answer("enter", verb, lambda: then(options[self.rows.cursor][0]))]
        )
        self.rows = RowList(on_open=self.submit)
        self.rows.show(len(options), lambda index, _: options[index][1], cursor=cursor)

    def compose_fields(self) -> ComposeResult:
        yield self.rows
