"""A list with a cursor. It asks for each row as it is drawn, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich.segment import Segment
from textual import events
from textual.geometry import Region

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import rows_of
from pinecall_tui.widgets.paint import Colours, Ground
from pinecall_tui.widgets.pane import Pane

T = TypeVar("T")
# Given a row's index and the width that it has.
RowPainter = Callable[[int, int], Sequence[Span]]
_CONTEXT_ROWS = 2


class RowList(Pane):
    BINDINGS = [bind("list.open", "enter", "Open the row")]

    def __init__(
        self,
        on_move: Callable[[], object] | None = None,
        on_open: Callable[[], object] | None = None,
        *,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        """Both are called at once, unlike a message: the next key must find their work done."""
        super().__init__(id=id, classes=classes)
        self._cursor = 0
        self._moved, self._opened = on_move, on_open
        self._count = 0
        self._painter: RowPainter = lambda index, width: ()
        self._empty: Sequence[Line] = ()
        self._drawn: dict[int, Sequence[Span]] = {}

    def show(
        self,
        count: int,
        painter: RowPainter,
        *,
        cursor: int | None = None,
        empty: Sequence[Line] = (),
    ) -> None:
        """`empty` says how to fill a list that has no rows."""
        before = (self._count, self._empty, self._drawn)
        self._count, self._painter, self._empty = count, painter, empty
        self._place(self.cursor if cursor is None else cursor)
        self._drawn = {index: painter(index, self.inner_width - 2) for index in self.in_view}
        if before != (count, empty, self._drawn):
            self.refresh()

    def forget_row(self, index: int) -> None:
        """For a row that has changed as the cursor came to it, and so is about to be painted."""
        self._drawn.pop(index, None)

    @property
    def cursor(self) -> int:
        return self._cursor

    @cursor.setter
    def cursor(self, index: int) -> None:
        if index != self._cursor:
            ys = (at - self.top + self.edge + self.header_rows for at in (self._cursor, index))
            self.refresh(*(Region(0, y, self.outer_size.width, 1) for y in ys))
            self._cursor = index

    def at_cursor(self, listed: Sequence[T]) -> T | None:
        return listed[self._cursor] if self._cursor < len(listed) else None

    @property
    def row_count(self) -> int:
        return self._count

    @property
    def in_view(self) -> range:
        return range(self.top, min(self.top + self.inner_height, self._count))

    def move_by(self, rows: int) -> None:
        before = self.cursor
        self._place(before + rows)
        if self.cursor != before and self._moved:
            self._moved()

    def _place(self, cursor: int) -> None:
        self.cursor = max(min(cursor, self._count - 1), 0)
        if height := self.inner_height:
            context = min(_CONTEXT_ROWS, (height - 1) // 2)
            top = min(self.top, self.cursor - context)
            self.scroll_to_row(max(top, self.cursor + context - height + 1))

    def on_resize(self) -> None:
        self._drawn = {}
        self.refresh()
        self._place(self.cursor)

    def action_open(self) -> None:
        if self._count and self._opened:
            self._opened()

    def click_row(self, index: int, event: events.Click) -> None:
        if event.chain > 1:
            self.call_later(self.app.run_action, "open", self)
        else:
            self.move_by(index - self.cursor)

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        if not self._count:
            rows = rows_of(self._empty, width - 2)
            return palette.row(
                [(" ", "plain"), *rows[index][0]] if index < len(rows) else (), width
            )
        if index >= self._count:
            return palette.row((), width)
        ground: Ground = "base"
        if index == self.cursor:
            ground = "cursor" if self.has_focus else "resting"
        mark: Span = ("▌" if index == self.cursor else " ", "accent")
        if index not in self._drawn:
            in_view = self.in_view
            self._drawn = {at: row for at, row in self._drawn.items() if at in in_view}
            self._drawn[index] = self._painter(index, width - 2)
        return palette.row([mark, *self._drawn[index]], width, ground)
