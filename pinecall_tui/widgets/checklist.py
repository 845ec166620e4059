"""A question whose answer is several things, ticked from one or more lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.bar import Bar, Item
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.field import Field
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import Colours
from pinecall_tui.widgets.rows import RowList

# For each section's name, the values that are ticked, in the list's order.
Ticks = dict[str, list[str]]


@dataclass
class Section:
    name: str
    # From each value to the way it is shown.
    options: dict[str, Sequence[Span]]
    ticked: set[str] = field(default_factory=set)
    # Exactly one is ticked.
    is_single: bool = False
    # What it means to tick none.
    when_none: str = "none ticked"
    # With this, more can be typed: it turns a word into a value, or raises a Problem.
    parse: Callable[[str], str] | None = None
    hint: str = ""


class TickList(RowList):
    BINDINGS = [
        bind("checklist.tick", "space", "Tick or untick"),
        bind("checklist.tick-all", "asterisk", "Tick all of this list, or none"),
    ]

    def __init__(self, section: Section) -> None:
        super().__init__()
        self.section, self.heading = section, Bar()
        self.field = Field(hint=section.hint) if section.parse else None
        self.on_tick: Callable[[], object] = lambda: None
        self._paint()

    def _paint(self, cursor: int | None = None) -> None:
        section = self.section
        options = list(section.options.items())
        on, off = ("(•) ", "( ) ") if section.is_single else ("[x] ", "[ ] ")

        def row(index: int, _width: int) -> list[Span]:
            value, spans = options[index]
            return [(on, "key") if value in section.ticked else (off, "muted"), *spans]

        self.show(len(options), row, cursor=cursor)
        tally = f"{len(section.ticked)} of {len(options)}" if section.ticked else section.when_none
        name: Span = (f"  {section.name}  ", "accent")
        self.heading.show([Item((name, ("" if section.is_single else tally, "muted")))])
        self.on_tick()

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        """Only the list that has the focus shows a cursor."""
        if self.has_focus or index >= self.row_count:
            return super().paint_row(index, width, palette)
        return palette.row([(" ", "plain"), *self._painter(index, width)], width)

    def action_tick(self) -> None:
        section = self.section
        value = set(list(section.options)[self.cursor : self.cursor + 1])
        section.ticked = value if section.is_single else section.ticked ^ value
        self._paint()

    def action_tick_all(self) -> None:
        section = self.section
        if not section.is_single:
            everything = set(section.options)
            section.ticked = set() if section.ticked == everything else everything
            self._paint()

    def click_row(self, index: int, event: events.Click) -> None:
        self.move_by(index - self.cursor)
        self.action_tick()

    def take_typed(self) -> None:
        """Add what is in the field, ticked. After a Problem it is still there to correct."""
        section = self.section
        if self.field and section.parse and (words := self.field.value.replace(",", " ").split()):
            values = [section.parse(word) for word in words]
            for value in values:
                section.options.setdefault(value, [(value, "plain")])
            section.ticked.update(values)
            self.field.clear()
            self._paint(list(section.options).index(values[-1]))


class Checklist(Dialog):
    """When `check` raises a Problem the dialog stays open, as it was ticked."""

    BINDINGS = [
        bind("checklist.next", "tab", "To the next list", action="step(1)"),
        bind("checklist.previous", "shift+tab", "To the previous list", action="step(-1)"),
    ]

    def __init__(
        self,
        title: str,
        sections: Sequence[Section],
        then: Callable[[Ticks], object],
        *,
        lines: Sequence[Line] = (),
        verb: str = "Choose",
        check: Callable[[Ticks], object] = lambda ticks: None,
        more_lines: Callable[[Ticks], Sequence[Line]] = lambda ticks: (),
        other: Answer | None = None,
    ) -> None:
        """`more_lines` follow what is ticked. `other` is a second answer, checked as the first."""
        answers = [Answer("enter", verb, lambda: then(self.ticks)), *filter(None, [other])]
        super().__init__(title, lines, answers)
        self.lists = [TickList(section) for section in sections]
        self._check, self._hints = check, Bar()

        def show_lines() -> None:
            self.page.show([*lines, *more_lines(self.ticks)])
            if self.is_mounted:
                self.fit()

        for tick_list in self.lists:
            tick_list.on_tick = show_lines
        show_lines()

    @property
    def ticks(self) -> Ticks:
        sections = (tick_list.section for tick_list in self.lists)
        return {
            section.name: [value for value in section.options if value in section.ticked]
            for section in sections
        }

    def compose_fields(self) -> ComposeResult:
        for tick_list in self.lists:
            yield tick_list.heading
            yield tick_list
            if tick_list.field:
                yield tick_list.field
        yield self._hints

    def on_mount(self, event: events.Mount) -> None:  # type: ignore[override]
        event.prevent_default()
        super().on_mount()
        self.set_focus(self.lists[0])
        hints = {"tick": "tick", "tick-all": "all or none", "next": "next list"}
        bindings = {active.binding.id: active.binding for active in self.active_bindings.values()}
        spans: list[Span] = [(" ", "plain")]
        for name, words in hints.items():
            if binding := bindings.get(f"checklist.{name}"):
                spans += [(f" {self.app.get_key_display(binding)} ", "key"), (f"{words} ", "muted")]
        self._hints.show([], [Item(tuple(spans))])

    def action_step(self, rows: int) -> None:
        self.step(rows)

    def step(self, rows: int) -> None:
        (self.focus_next if rows > 0 else self.focus_previous)("TickList, Field")

    def submit(self) -> None:
        """Enter in a field adds what was typed; in an empty one it answers."""
        typed_in = next(
            (
                tick_list
                for tick_list in self.lists
                if tick_list.field and tick_list.field.value.strip()
            ),
            None,
        )
        if typed_in is None:
            super().submit()
            return
        typed_in.take_typed()
        self.set_focus(typed_in)
        self.fit()

    def finish(self, then: Callable[[], object]) -> None:
        if any(then is answer.then for answer in self.answers):
            for tick_list in self.lists:
                tick_list.take_typed()
            self._check(self.ticks)
        super().finish(then)
