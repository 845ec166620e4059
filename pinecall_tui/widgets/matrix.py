"""A grid with a cell cursor and fixed headers. Only the cells in view are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.geometry import Size

from pinecall_tui.views.lines import Span, fit, width_of
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import Colours, Ground
from pinecall_tui.widgets.pane import Pane

_NARROWEST_COLUMN, _WIDEST_COLUMN = 19, 28
_NARROWEST_LABEL = 10
# The totals are hidden before the grid is left with fewer rows than this.
_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Grid:
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    # Given a row's index and a column's.
    cell: Callable[[int, int], Span] = lambda row, column: ("", "plain")
    # Under the rows: each a label, and a number for every column.
    totals: Sequence[tuple[str, Sequence[str]]] = ()


class Matrix(Pane):
    BINDINGS = [
        bind("move.left", "h,left", "Left", action="step_across(-1)"),
        bind("move.right", "l,right", "Right", action="step_across(1)"),
        bind("matrix.open", "enter", "Open the cell", footer="open"),
    ]

    def __init__(self, on_move: Callable[[], object], on_open: Callable[[], object]) -> None:
        """Both are called at once, unlike a message: the next key must find their work done."""
        super().__init__()
        self.grid = Grid()
        self.row = self.column = self.left = 0
        self._moved, self._opened = on_move, on_open
        self._longest_label = 0
        self._column_width = _NARROWEST_COLUMN

    def show(self, grid: Grid, cursor: tuple[int, int]) -> None:
        height, self.grid = self._whole_height, grid
        self.refresh(layout=height != self._whole_height)
        self._longest_label = max(map(width_of, grid.rows), default=0)
        widest = max(map(width_of, grid.columns), default=0) + 2
        self._column_width = max(min(widest, _WIDEST_COLUMN), _NARROWEST_COLUMN)
        self._place(*cursor)

    @property
    def _whole_height(self) -> int:
        return len(self.grid.rows) + len(self.grid.totals) + 2 + 2 * self.edge

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._whole_height

    @property
    def _label_width(self) -> int:
        """Long names are cut to make room for columns, but keep a third of the pane."""
        spare = self.inner_width - 1 - self._column_width * len(self.grid.columns)
        wanted = max(self._longest_label + 3, _NARROWEST_LABEL)
        return min(wanted, max(spare, self.inner_width // 3, _NARROWEST_LABEL))

    @property
    def columns_in_view(self) -> range:
        room = max((self.inner_width - self._label_width - 1) // self._column_width, 1)
        return range(self.left, min(self.left + room, len(self.grid.columns)))

    @property
    def _footer_height(self) -> int:
        spare = self.inner_height - 1 - min(len(self.grid.rows), _FEWEST_ROWS)
        return min(len(self.grid.totals) + 1, spare) if self.grid.totals and spare > 1 else 0

    @property
    def _body_height(self) -> int:
        return max(min(self.inner_height - 1 - self._footer_height, len(self.grid.rows)), 1)

    @property
    def row_count(self) -> int:
        return 1 + len(self.grid.rows) + self._footer_height

    def _place(self, row: int, column: int) -> None:
        self.row = max(min(row, len(self.grid.rows) - 1), 0)
        self.column = max(min(column, len(self.grid.columns) - 1), 0)
        self.scroll_to_row(max(min(self.top, self.row), self.row - self._body_height + 1))
        left, self.left = self.left, 0
        room = max(len(self.columns_in_view), 1)
        left = min(left, self.column, max(len(self.grid.columns) - room, 0))
        self.left = max(left, self.column - room + 1)
        self.refresh()

    def _move_to(self, row: int, column: int) -> None:
        before = (self.row, self.column)
        self._place(row, column)
        if (self.row, self.column) != before:
            self._moved()

    def move_by(self, rows: int) -> None:
        self._move_to(self.row + rows, self.column)

    def action_step_across(self, columns: int) -> None:
        self._move_to(self.row, self.column + columns)

    def action_next_page(self) -> None:
        self.move_by(self._body_height)

    def action_previous_page(self) -> None:
        self.move_by(-self._body_height)

    def action_open(self) -> None:
        if self.grid.rows:
            self._opened()

    def on_resize(self) -> None:
        self._place(self.row, self.column)

    def click_row(self, index: int, event: events.Click) -> None:
        if not 0 < index - self.top <= self._body_height:
            return
        across = event.x - 1 - self._label_width
        self._move_to(
            index - 1, self.column if across < 0 else self.left + across // self._column_width
        )
        if event.chain > 1:
            self.call_later(self.app.run_action, "open", self)

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        y = index - self.top
        footer_row = y - 1 - self._body_height
        if not self.grid.rows or footer_row >= self._footer_height:
            return palette.row((), width)
        if y == 0:
            return palette.row(self._header(), width)
        if footer_row < 0:
            # Just after it has grown, the view may still reach past the last row.
            is_past = index > len(self.grid.rows)
            return (
                palette.row((), width) if is_past else self._paint_cells(index - 1, width, palette)
            )
        if footer_row == 0:
            return palette.row([(" " + "╌" * (width - 2), "muted")], width)
        label, totals = self.grid.totals[footer_row - 1]
        spans: list[Span] = [(self._label(label), "muted")]
        spans += [(self._padded(totals[at]), "plain") for at in self.columns_in_view]
        return palette.row(spans, width)

    def _label(self, words: str) -> str:
        return f" {fit(words, self._label_width - 2)} "

    def _padded(self, words: str) -> str:
        return f" {fit(words, self._column_width - 2)} "

    def _header(self) -> list[Span]:
        shown, columns = self.columns_in_view, self.grid.columns
        before = f"‹ {shown.start} more " if shown.start else ""
        return [
            (before.rjust(self._label_width), "accent"),
            *((self._padded(columns[at]), "strong") for at in shown),
            ("›" if shown.stop < len(columns) else "", "key"),
        ]

    def _paint_cells(self, row: int, width: int, palette: Colours) -> list[Segment]:
        is_here = row == self.row and self.has_focus
        label: Span = (self._label(self.grid.rows[row]), "strong" if is_here else "plain")
        segments = palette.row([label], min(self._label_width, width))
        left = max(width - self._label_width, 0)
        for column in self.columns_in_view:
            is_cursor = is_here and column == self.column
            ground: Ground = "cursor" if is_cursor else "base"
            mark: Span = ("▌" if is_cursor else " ", "accent")
            cells = min(self._column_width, left)
            segments += palette.row([mark, self.grid.cell(row, column)], cells, ground)
            left -= cells
        return segments + palette.row((), left)
