"""A page on which some passages stand in two columns."""

import itertools
from collections.abc import Iterator, Sequence

from rich.segment import Segment

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.views.side_by_side import Pair
from pinecall_tui.widgets.paint import Palette, wrap
from pinecall_tui.widgets.pane import Pane

_RULE: Span = (" │ ", "muted")
# A row's spans, and those of its right column when it has one.
Row = tuple[list[Span], list[Span] | None]


class PairedPage(Pane):
    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._passages: Sequence[Line | Pair] = ()
        self._subject: object = None
        self._wrapped: tuple[int, list[Row]] | None = None

    def show(self, passages: Sequence[Line | Pair], subject: object = None) -> None:
        """It keeps its place while the subject is the same."""
        if (subject, passages) != (self._subject, self._passages):
            top = self.top if subject == self._subject else 0
            self._passages, self._subject, self._wrapped = passages, subject, None
            self.scroll_to_row(top)
            self.refresh()

    @property
    def _room(self) -> int:
        return max(self.inner_width - 2, 10)

    @property
    def _column(self) -> int:
        return (self._room - len(_RULE[0])) // 2

    @property
    def rows(self) -> list[Row]:
        if self._wrapped is None or self._wrapped[0] != self._room:
            rows = [row for passage in self._passages for row in self._rows_of(passage)]
            self._wrapped = (self._room, rows)
        return self._wrapped[1]

    def _rows_of(self, passage: Line | Pair) -> Iterator[Row]:
        if isinstance(passage, Line):
            return ((row, None) for row in wrap(passage, self._room))
        left, right = (
            [row for one in lines for row in wrap(one, self._column)]
            for lines in (passage.left, passage.right)
        )
        return itertools.zip_longest(left, right, fillvalue=[])

    @property
    def row_count(self) -> int:
        return len(self.rows)

    def on_resize(self) -> None:
        self.scroll_to_row(self.top)

    def paint_row(self, index: int, width: int, palette: Palette) -> list[Segment]:
        left, right = self.rows[index] if index < self.row_count else ([], None)
        if right is None:
            return palette.row([(" ", "plain"), *left], width)
        first = min(self._column + 1, width)
        return [
            *palette.row([(" ", "plain"), *left], first),
            *palette.row([_RULE, *right], width - first),
        ]
