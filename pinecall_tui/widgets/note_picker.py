"""One of a list, with a note."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from textual.app import ComposeResult

from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.dialogs import Picker
from pinecall_tui.widgets.drafts import FormDraft, Typed
from pinecall_tui.widgets.text_field import TextField

T = TypeVar("T")
_NOTE_ROWS = 3


class NotePicker(Picker[T]):
    """`then` reads `note`. The note comes back for the same `quotes` until `drop_draft`."""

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
        quotes: Quotes,
        lines: Sequence[Line],
        verb: str,
        note_hint: str,
    ) -> None:
        super().__init__(title, options, then, lines=lines, verb=verb)
        self._draft = FormDraft(self.app, (title, quotes), quotes)
        kept = self._draft.read().get("note", "")
        self._field = TextField(kept, hint=note_hint, submits_on_enter=True)
        self._field.submitted, self._field.stepped = self.submit, self.rows.move_by

    @property
    def note(self) -> str | None:
        return self._field.value.strip() or None

    def compose_fields(self) -> ComposeResult:
        yield self.rows
        yield self._field

    def focus_first(self) -> None:
        self._draft.autosave(self, self._typed)
        self.set_focus(self._field)

    def drop_draft(self) -> None:
        self._draft.keep({})

    def _typed(self) -> Typed:
        return {"note": self.note} if self.note else {}

    def on_unmount(self) -> None:
        if not self._is_answered:  # the app is closing
            self._draft.keep(self._typed())

    def finish(self, then: Callable[[], object]) -> None:
        self._draft.keep(self._typed())
        super().finish(then)

    def action_cancel(self) -> None:
        super().action_cancel()
        if self.note:
            self.app.notify(self._draft.kept_words)
