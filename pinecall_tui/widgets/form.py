"""The one form: labelled fields for a line, for several lines, or for a choice."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from pinecall_tui import widgets
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import one_line
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.lines import Line, line
from pinecall_tui.widgets.choice_field import ChoiceField
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.drafts import FormDraft
from pinecall_tui.widgets.field import Field
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page, rows_of

# By each blank's name.
Values = dict[str, str]
_SUBMIT = "ctrl+s"
# With more blanks than this, a long field starts as one row, so that all fit in 24.
_FEW_BLANKS = 4
# The frame, and the gaps above the help and the buttons.
_TRIM_ROWS = 4


@dataclass(frozen=True)
class Blank:
    name: str
    label: str
    value: str = ""
    # Shown in the field while it is empty.
    hint: str = ""
    # Shown under the form while the field has the focus.
    help: str = ""
    # It takes several lines. So does any blank whose value already has them.
    is_long: bool = False
    # With these it is picked and not typed: from each value to its label.
    options: Mapping[str, str] | None = None

    def make_field(self) -> "Field | widgets.text_field.TextField | ChoiceField":
        if self.options is not None:
            return ChoiceField(self.options, self.value)
        kind = widgets.text_field.TextField if self.is_long or "\n" in self.value else Field
        return kind(self.value, hint=self.hint)


def list_text(items: Sequence[str]) -> str:
    """For a long blank that edits a list: one item on each line."""
    return "\n".join(map(one_line, items))


def list_items(text: str, before: Sequence[str] = ()) -> list[str]:
    """An item of `before` whose line was not touched keeps its exact value."""
    exact = {one_line(item): item for item in before}
    return [exact.get(row, row) for row in map(str.strip, text.split("\n")) if row]


class Form(Dialog):
    """When `check` raises a Problem, the form shows it and stays open.

    However it closes, what was typed comes back in the next form with the same title and
    `subject`. Call `drop_draft` once that has been saved. Give `quotes` where callers' words
    may be typed, and `is_secret` where a key may be.
    """

    DEFAULT_CSS = """
    Form VerticalScroll {
        height: auto; scrollbar-size: 0 1; scrollbar-gutter: stable;
        scrollbar-background: $background; scrollbar-color: $foreground 40%;
    }
    Form .blank { height: auto; padding: 1 1 0 2; }
    Form .blank.-first { padding: 0 1 0 2; }
    Form .blank > Static { color: $foreground 70%; }
    Form .blank.-focused > Static { color: $primary; text-style: bold; }
    Form .blank > .field { width: 1fr; margin: 0; border-left: wide $foreground 25%; }
    Form .blank > .field:focus { border-left: outer $primary; background-tint: $foreground 0%; }
    Form.-roomy TextField { min-height: 3; }
    Form Page#help { margin: 1 0 0 0; }
    """
    BINDINGS = [
        Binding(_SUBMIT, "submit", show=False),
        bind("form.reset", "ctrl+r", "Drop what was typed, and start the form again"),
    ]

    def __init__(
        self,
        title: str,
        blanks: Sequence[Blank],
        then: Callable[[Values], object],
        *,
        lines: Sequence[Line] = (),
        verb: str = "Save",
        check: Callable[[Values], object] = lambda values: None,
        subject: Hashable = None,
        lead: Callable[[Values], Sequence[Line]] | None = None,
        quotes: Quotes | None = None,
        is_secret: bool = False,
    ) -> None:
        """`lead` takes the place of `lines`, and follows what is typed in one-line fields."""
        lines = lead({blank.name: blank.value for blank in blanks}) if lead else lines
        fields = {blank.name: blank.make_field() for blank in blanks}
        # In a long field, enter starts a new line.
        has_long = any(isinstance(field, widgets.text_field.TextField) for field in fields.values())
        answer = Answer(_SUBMIT if has_long else "enter", verb, lambda: then(self.values))
        super().__init__(title, lines, [answer])
        self._blanks, self._fields, self._check = blanks, fields, check
        self._at_first = {name: field.value for name, field in fields.items()}
        self._has_draft, self._lead = False, lead
        self._draft = FormDraft(self.app, (title, subject), quotes, is_secret=is_secret)
        self._is_filled = False
        self._help_is_for: Widget | None = None
        self._scroll, self._help = VerticalScroll(can_focus=False), Page(id="help")
        self._help.can_focus = False
        self.set_class(len(blanks) <= _FEW_BLANKS, "-roomy", update=False)
        for field in fields.values():
            field.submitted, field.stepped = self.submit, self.step
            field.add_class("field", update=False)

    @property
    def changes(self) -> Values:
        return {
            name: field.value.strip()
            for name, field in self._fields.items()
            if field.value.strip() != self._at_first[name].strip()
        }

    @property
    def values(self) -> Values:
        """A blank that was not changed has its exact value, though a field cleans what it shows."""
        return {blank.name: blank.value for blank in self._blanks} | self.changes

    def drop_draft(self) -> None:
        self._draft.keep({})

    def compose_fields(self) -> ComposeResult:
        width = max(cell_len(one_line(blank.label)) for blank in self._blanks) + 2
        for blank in self._blanks:
            label = Static(Content(one_line(blank.label)))
            label.styles.width = width
            classes = "blank -first" if blank is self._blanks[0] and self.page.lines else "blank"
            row = Horizontal(label, self._fields[blank.name], classes=classes)
            self._scroll.compose_add_child(row)
        yield self._scroll
        yield self._help

    def focus_first(self) -> None:
        self.app.clear_notifications()  # they would cover the buttons
        for name, typed in self._draft.read().items():
            if field := self._fields.get(name):
                self._fill(field, typed)
        for field in self._fields.values():
            if isinstance(field, Field):
                field.select_a_number()
        self._has_draft, self._is_filled = bool(self.changes), True
        self._draft.autosave(self, lambda: self.changes)
        self.set_focus(self._fields[self._blanks[0].name])

    def _fill(
        self, field: "Field | widgets.text_field.TextField | ChoiceField", value: str
    ) -> None:
        field.value = value
        if isinstance(field, Field):
            field.action_end()
            field.select_a_number()

    def on_descendant_focus(self) -> None:
        for field in self._fields.values():
            if field.parent:
                field.parent.set_class(field is self.focused, "-focused")
        if self._help_is_for is not self.focused:
            self._show_help()

    def on_input_changed(self) -> None:
        if self._lead:
            self.page.show(self._lead(self.values))
            self.fit()

    def on_text_area_selection_changed(self) -> None:
        self.call_after_refresh(self._scroll_to_focus)

    def _scroll_to_focus(self) -> None:
        field = self.focused
        if field and field.has_class("field") and isinstance(row := field.parent, Widget):
            self._scroll.scroll_to_region(row.virtual_region, animate=False, immediate=True)

    def _show_help(self, problem: Problem | None = None) -> None:
        self._help_is_for = self.focused
        focused = [blank for blank in self._blanks if self._fields[blank.name] is self.focused]
        lines = [line((self._help_of(blank), "muted")) for blank in focused]
        if self._has_draft:
            reset = key_name("form.reset", "ctrl+r")
            lines.append(line((f"This has what you typed before. {reset} drops that.", "warn")))
        self._help.show([line((str(problem), "bad"))] if problem else lines)
        self.fit()

    def _help_of(self, blank: Blank) -> str:
        field = self._fields[blank.name]
        if isinstance(field, ChoiceField):
            return f"{blank.help} ← → choose.".strip()
        if isinstance(field, widgets.text_field.TextField):
            return f"{blank.help} ⏎ starts a new line.".strip()
        return blank.help or ("tab goes to the next field." if len(self._blanks) > 1 else "")

    def fit(self) -> None:
        """The fields scroll if they must. The lead gets what they leave, or a third."""
        width, pages = self.inner_width - 4, (self.page, self._help)
        lead, help_rows = (len(rows_of(page.lines, width)) for page in pages)
        help_rows = min(max(help_rows, 1), self.app.size.height // 4)
        room = self.app.size.height - _TRIM_ROWS - self.button_rows - help_rows - bool(lead)
        shown = min(lead, max(room // 3, room - 2 * len(self._blanks) - 2))
        for page, height in zip(pages, (shown, help_rows), strict=True):
            page.edge, page.styles.height = 0, height
        self.page.can_focus = shown < lead
        self._scroll.styles.max_height = field_rows = max(room - shown, 2)
        for field in self._fields.values():
            if isinstance(field, widgets.text_field.TextField):
                # Taller than the view, it could have its cursor out of sight.
                field.styles.max_height = min(widgets.text_field.MOST_ROWS, field_rows - 1)
        self.call_after_refresh(self._scroll_to_focus)

    def step(self, rows: int) -> None:
        (self.focus_next if rows > 0 else self.focus_previous)(".field")

    def answer_for(self, key: str) -> Answer | None:
        return self.answers[0] if key in ("enter", _SUBMIT) else None

    def action_submit(self) -> None:
        self.submit()

    def action_reset(self) -> None:
        for name, field in self._fields.items():
            self._fill(field, self._at_first[name])
        self._has_draft = False
        self._show_help()

    def finish(self, then: Callable[[], object]) -> None:
        self._draft.keep(self.changes)
        if then is self.answers[0].then:
            try:
                self._check(self.values)
            except Problem as problem:
                self._show_help(problem)
                return
        self.app.clear_notifications()
        super().finish(then)

    def action_cancel(self) -> None:
        super().action_cancel()
        if self.changes:
            self.app.notify(self._draft.kept_words)

    def on_unmount(self) -> None:
        if self._is_filled and not self._is_answered:  # the app is closing
            self._draft.keep(self.changes)
