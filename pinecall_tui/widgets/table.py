"""A list with column headers, which sorts."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

from textual import events
from textual.geometry import Size

from pinecall_tui.views.columns import Column, Layout, Sort, sorted_rows
from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.rows import RowList

T = TypeVar("T")
# The frame's two sides, the cursor's mark, and a space at the end.
_FRAME_CELLS = 4
# Its two edges, and the header.
_FRAME_ROWS = 3
# More rows than this fill the list's share of any window, so they cause no new layout.
_MOST_COUNTED_ROWS = 40
# Beside a detail pane: room for the tabs in the title, and for a transcript.
_NARROWEST, _NARROWEST_DETAIL = 56, 60
# Of the window's width: for long cells, and to keep every column.
_USUAL_SHARE, _MOST_SHARE = 0.47, 0.62
# Above a detail pane. The lowest has room for a few lines about an empty list.
_LOWEST, _MOST_HEIGHT_SHARE = 6, 0.4


class Table(RowList, Generic[T]):
    """Give it rows with `show_rows`, and read `selected`. Each tab's columns keep their own sort.

    A list too long to hold sorts in the store: it gives `on_sort`, reads `sort`, and calls
    `show_sorted`. With the class `list`, in a frame, it takes the width or the height that it
    needs, and leaves the rest to the detail pane.
    """

    BINDINGS = [
        bind("list.sort", "greater_than_sign", "Sort by the next column"),
        bind("list.reverse", "less_than_sign", "Reverse the order"),
    ]

    def __init__(
        self,
        on_move: Callable[[], object] | None = None,
        on_open: Callable[[], object] | None = None,
        *,
        on_sort: Callable[[], object] | None = None,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(on_move, on_open, id=id, classes=classes)
        self.rows: Sequence[T] = ()
        self.column_layout: Layout[T] = Layout((), ())
        self._given: Sequence[T] = ()
        self._id_of: Callable[[Any], Hashable] = lambda row: None
        self._on_sort = on_sort
        self._sorts: dict[str, Sort] = {}
        self._first_sort: Sort | None = None
        self._view = ""
        # With its cells whole, with every column, and with every row.
        self._needs = (_NARROWEST, _NARROWEST, _LOWEST)

    def get_content_width(self, container: Size, viewport: Size) -> int:
        (whole, every_column, _), window = self._needs, viewport.width
        most = max(int(window * _USUAL_SHARE), min(every_column, int(window * _MOST_SHARE)))
        return min(whole, most, window - _NARROWEST_DETAIL)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if not self.has_class("list"):
            return super().get_content_height(container, viewport, width)
        return min(self._needs[2], max(int(container.height * _MOST_HEIGHT_SHARE), 4))

    @property
    def selected(self) -> T | None:
        return self.at_cursor(self.rows)

    @property
    def sort(self) -> Sort | None:
        return self._sorts.get(self._view, self._first_sort)

    @property
    def needed_width(self) -> int:
        return self.column_layout.needed_width + _FRAME_CELLS

    def show_rows(
        self,
        rows: Sequence[T],
        columns: Sequence[Column[T]],
        id_of: Callable[[T], Hashable],
        *,
        sort: Sort | None = None,
        select: Hashable = None,
        empty: Sequence[Line] = (),
        view: str = "",
    ) -> None:
        """The cursor stays on its row, or goes to the one whose id is `select`.

        `sort` applies until the user picks one. `view` names the tab, where tabs share the table.
        """
        is_same_view = view == self._view
        if select is None and is_same_view and (selected := self.selected) is not None:
            select = self._id_of(selected)
        self._given, self._id_of, self._view, self._first_sort = rows, id_of, view, sort
        rows = sorted_rows(rows, columns, self.sort)
        found = (index for index, row in enumerate(rows) if id_of(row) == select)
        cursor = next(found, None if is_same_view else 0)
        self.show_sorted(rows, Layout(columns, rows), sort=sort, cursor=cursor, empty=empty)

    def show_sorted(
        self,
        rows: Sequence[T],
        layout: Layout[T],
        *,
        sort: Sort | None = None,
        cursor: int | None = None,
        empty: Sequence[Line] = (),
        view: str | None = None,
    ) -> None:
        """Only the rows in view are read."""
        before = self.header(self.inner_width)
        self._view = self._view if view is None else view
        self.rows, self.column_layout, self._first_sort = rows, layout, sort
        self.header_rows = int(bool(rows))
        self.show(len(rows), self._paint, cursor=cursor, empty=empty)
        if self.header(self.inner_width) != before:
            self.refresh()
        if self.has_class("list"):
            self._grow()

    def _grow(self) -> None:
        """It never shrinks, or the panes would jump at each key of a search."""
        whole, every_column, height = self._needs
        needs = (
            max(whole, self.needed_width),
            max(every_column, self.column_layout.least_width + _FRAME_CELLS),
            max(height, min(len(self.rows), _MOST_COUNTED_ROWS) + _FRAME_ROWS),
        )
        if needs != self._needs:
            self._needs = needs
            self.refresh(layout=True)

    def _paint(self, index: int, width: int) -> list[Span]:
        return self.column_layout.row(self.rows[index], width)

    def header(self, width: int) -> list[Span]:
        return [(" ", "plain"), *self.column_layout.header(width - 2, self.sort)]

    def _sortable(self) -> list[str]:
        placed = self.column_layout.placed(self.inner_width - 2)
        return [column.title for column, _ in placed if column.sort_key]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("sort", "reverse") or bool(self.rows and self._sortable())

    def action_sort(self) -> None:
        titles, sort = self._sortable(), self.sort
        after = titles.index(sort.title) + 1 if sort and sort.title in titles else 0
        self._sort_by(Sort(titles[after % len(titles)]))

    def action_reverse(self) -> None:
        sort = self.sort or Sort(self._sortable()[0])
        self._sort_by(Sort(sort.title, not sort.is_descending))

    def click_header(self, event: events.Click) -> None:
        column = self.column_layout.column_at(event.x - 2, self.inner_width - 2)
        if column and column.sort_key:
            self._sort_by(Sort(column.title, self.sort == Sort(column.title)))

    def _sort_by(self, sort: Sort) -> None:
        self._sorts[self._view] = sort
        if self._on_sort:
            self._on_sort()
        else:
            self.show_rows(
                self._given,
                self.column_layout.columns,
                self._id_of,
                sort=self._first_sort,
                empty=self._empty,
                view=self._view,
            )
        self.refresh()
