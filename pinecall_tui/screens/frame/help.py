"""Help and the palette. Both are made from the keys that apply where the user is."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.fuzzy import Matcher
from textual.screen import Screen

from pinecall_tui.screens.frame.screen import Frame, declared_bindings
from pinecall_tui.views.legend import SHARED_LEGEND
from pinecall_tui.views.lines import Line, Span, line, paragraphs, width_of
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.field import Field
from pinecall_tui.widgets.page import rows_of
from pinecall_tui.widgets.rows import RowList

_SECTIONS = {"list": "Moving", "move": "Moving", "app": "Everywhere", "go": "Everywhere"}
_TWO_COLUMNS_WIDTH, _COLUMN_GAP = 150, 4
_PRIVACY = (
    "To let you decide offline, the call of each waiting case is fetched, and the gateway records "
    "each as read by you. prefetch_calls = false in the config file turns that off."
)


def _keys_of(screen: Screen[Any], active: ActiveBinding) -> str:
    same = (
        candidate.binding
        for candidate in screen.active_bindings.values()
        if candidate.binding.id == active.binding.id
    )
    return " ".join(map(screen.app.get_key_display, same))


class HelpDialog(Dialog):
    """In two columns where the window is wide enough, so that it seldom has to scroll."""

    DEFAULT_CSS = f"HelpDialog.-two > Vertical {{ width: {_TWO_COLUMNS_WIDTH}; }}"

    def __init__(self, sections: Sequence[Sequence[Line]]) -> None:
        super().__init__("Keys", paragraphs(*sections))
        self._sections = sections

    @property
    def _has_two_columns(self) -> bool:
        return self.app.size.width * 96 // 100 >= _TWO_COLUMNS_WIDTH

    @property
    def inner_width(self) -> int:
        return _TWO_COLUMNS_WIDTH - 2 if self._has_two_columns else super().inner_width

    def fit(self) -> None:
        self.set_class(has_two := self._has_two_columns, "-two")
        sections, width = self._sections, self.inner_width - 4
        self.page.show(_in_two_columns(sections, width) if has_two else paragraphs(*sections))
        super().fit()


def _in_two_columns(sections: Sequence[Sequence[Line]], width: int) -> list[Line]:
    """Split between two sections, where the columns come out most even."""
    each = (width - _COLUMN_GAP) // 2

    def column(part: Sequence[Sequence[Line]]) -> list[list[Span]]:
        return [row for row, _ in rows_of(paragraphs(*part), each)]

    splits = ((column(sections[:at]), column(sections[at:])) for at in range(len(sections)))
    lines = []
    for left, right in zip_longest(
        *min(splits, key=lambda split: max(map(len, split))), fillvalue=list[Span]()
    ):
        gap = each + _COLUMN_GAP - sum(width_of(text) for text, _ in left)
        lines.append(line(gutter=[*left, " " * gap, *right]))
    return lines


def help_dialog(screen: Frame) -> Dialog:
    sections: dict[str, list[Line]] = {}
    for active in declared_bindings(screen):
        title = _SECTIONS.get(str(active.binding.id).partition(".")[0], "Here")
        why_not = screen.why_not(active.binding.action) if active.node is screen else None
        sections.setdefault(title, [line((title, "strong"))]).append(
            line(
                (active.binding.tooltip, "muted" if why_not else "plain"),
                (f"  ({why_not})" if why_not else "", "muted"),
                gutter=[(f"{_keys_of(screen, active):>9}  ", "key")],
            )
        )
    notes = [
        line((words, "muted"))
        for words in (
            screen.SEARCH_HINT and f"Search: {screen.SEARCH_HINT}",
            screen.session.config.prefetch_calls and _PRIVACY,
        )
        if words
    ]
    own = sections.pop("Here", [])
    marks = [line(("Marks", "strong")), *screen.LEGEND, *SHARED_LEGEND]
    return HelpDialog([own, marks, *sections.values(), *([note] for note in notes)])


class CommandPalette(Dialog):
    """Replaces Textual's own: see `PatchedApp`."""

    DEFAULT_CSS = "CommandPalette RowList { max-height: 12; }"

    def __init__(self, below: Screen[Any]) -> None:
        super().__init__("Find an action", answers=[Answer("enter", "Do it", self._run)])
        self._actions = [
            action for action in declared_bindings(below) if action.binding.id != "app.palette"
        ]
        self._found, self._below = self._actions, below
        self._field, self._typed = Field(hint="its name"), ""
        self.rows = RowList(on_open=self.submit)
        self.rows.show(len(self._found), self._row)

    def compose_fields(self) -> ComposeResult:
        yield self._field
        yield self.rows

    def _row(self, index: int, _width: int) -> list[Span]:
        active, below = self._found[index], self._below
        binding = active.binding
        is_refused = (
            isinstance(below, Frame) and active.node is below and below.why_not(binding.action)
        )
        key = self.app.get_key_display(binding)
        return [
            (binding.tooltip, "muted" if is_refused else "plain"),
            ("  ·  ", "muted"),
            (key, "key"),
        ]

    def _narrow(self) -> None:
        if (typed := self._field.value.strip()) == self._typed:
            return
        self._typed, self._found = typed, _best_first(self._actions, typed)
        empty = [line(("No action here has that name.", "muted"))]
        self.rows.show(len(self._found), self._row, cursor=0, empty=empty)

    def on_input_changed(self) -> None:
        self._narrow()

    def step(self, rows: int) -> None:
        self._narrow()
        self.rows.move_by(rows)

    def finish(self, then: Callable[[], object]) -> None:
        self._narrow()
        if self._found or then is not self.answers[0].then:
            super().finish(then)

    def _run(self) -> None:
        active = self._found[self.rows.cursor]
        # What the screen allows may have changed while this was open.
        if active.binding.id in {action.binding.id for action in declared_bindings(self._below)}:
            self.app.call_next(self.app.run_action, active.binding.action, active.node)


def _best_first(actions: list[ActiveBinding], typed: str) -> list[ActiveBinding]:
    if not typed:
        return actions
    score = Matcher(typed).match
    found = [action for action in actions if score(action.binding.tooltip)]
    return sorted(found, key=lambda action: -score(action.binding.tooltip))
