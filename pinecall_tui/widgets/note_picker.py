"""One of a list, with a note."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from textual.app import ComposeResult

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.dialogs import Picker
from pinecall_tui.widgets.drafts import KEPT, drafts_of
from pinecall_tui.widgets.text_field import TextField

T = TypeVar("T")
_NOTE_ROWS = 3


class NotePicker(Picker[T]):
    """`then` reads `note`. The note comes back for the same `subject` until `drop_draft`."""

    DEFAULT_CSS = f"""
    NotePicker TextField, NotePicker TextField:focus {{ height: {_NOTE_ROWS}; margin: 1 2 0 2; }}
    """
    FIELD_ROWS = _NOTE_ROWS + 1

    def __init__(
        self,
        title: str,
        options: Sequence[tuple[T, Sequence[Span]]],
        then: Callable[[T], object],
        *,
        subject: Hashable,
        lines: Sequence[Line],
        verb: str,
        note_hint: str,
    ) -> None:
        super().__init__(title, options, then, lines=lines, verb=verb)
        self._drafts, self._key = drafts_of(self.app), (title, subject)
        kept = self._drafts.get(self._key, {}).get("note", "")
        self._field = TextField(kept, hint=note_hint, submits_on_enter=True)
        self._field.submitted, self._field.stepped = self.submit, self.rows.move_by

    @property
    def note(self) -> str | None:
        return self._field.value.strip() or None

    def compose_fields(self) -> ComposeResult:
        yield self.rows
        yield self._field

    def focus_first(self) -> None:
        self.set_focus(self._field)

    def drop_draft(self) -> None:
        self._drafts.pop(self._key, None)

    def finish(self, then: Callable[[], object]) -> None:
        self._drafts[self._key] = {"note": self.note or ""}
        super().finish(then)

    def action_cancel(self) -> None:
        super().action_cancel()
        if self.note:
            self.app.notify(KEPT)
