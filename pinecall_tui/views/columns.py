"""A list's columns: which of them fit a width, and a row or the header drawn in them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from pinecall_tui.core.text import one_line
from pinecall_tui.views.lines import Span, fit, width_of

T = TypeVar("T")
Cell = str | Span | list[Span]
GAP = 2
# A long list's columns are sized by its first rows.
_MEASURED_ROWS = 200
_REMEMBERED_ROWS = 500


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    cell: Callable[[T], Cell]
    # Without one, the column does not sort.
    sort_key: Callable[[T], Any] | None = None
    # It is as wide as its cells, up to this.
    max_width: int = 28
    # The column that takes the spare width, and shrinks to this, has no `max_width`.
    grows_from: int | None = None
    is_number: bool = False
    # In a narrow list, the column with the highest number goes first. 0 always stays.
    drop_order: int = 0
    min_width: int = 0
    # False where a cell costs too much to work out for a row that is out of sight.
    is_measured: bool = True


class Sort(NamedTuple):
    title: str
    is_descending: bool = False


def cell_spans(cell: Cell) -> list[Span]:
    return (
        [(cell, "plain")] if isinstance(cell, str) else cell if isinstance(cell, list) else [cell]
    )


def _span_width(spans: Sequence[Span]) -> int:
    return sum(width_of(one_line(text) if len(spans) == 1 else text) for text, _ in spans)


def _fit_cell(spans: Sequence[Span], width: int, *, is_number: bool) -> list[Span]:
    room = width - _span_width(spans)
    if len(spans) == 1:
        text, role = spans[0]
        return [(" " * room + one_line(text) if is_number and room > 0 else fit(text, width), role)]
    if room >= 0:
        padding: Span = (" " * room, "plain")
        return [padding, *spans] if is_number else [*spans, padding]
    fitted: list[Span] = []
    for text, role in spans:
        if width_of(text) >= width:
            # `fit` would drop the spaces that part it from the span before.
            gap = min(len(text) - len(text.lstrip(" ")), max(width - 1, 0))
            return [*fitted, (" " * gap + fit(f"{text}…", width - gap), role)]
        fitted.append((text, role))
        width -= width_of(text)
    return fitted


class Layout(Generic[T]):
    def __init__(self, columns: Sequence[Column[T]], rows: Sequence[T]) -> None:
        self.columns = columns
        self._needs = [self._measure(column, rows[:_MEASURED_ROWS]) for column in columns]
        self._placed: dict[int, list[tuple[Column[T], int]]] = {}

    @staticmethod
    def _measure(column: Column[T], rows: Sequence[T]) -> int:
        rows = rows if column.is_measured else ()
        widest = max((_span_width(cell_spans(column.cell(row))) for row in rows), default=0)
        if column.grows_from is None:
            widest = min(widest, column.max_width)
        return max(widest, len(column.title), column.min_width)

    @property
    def needed_width(self) -> int:
        """With the cell after the last column, where its sort mark goes."""
        return sum(self._needs) + GAP * (len(self._needs) - 1) + 1

    @property
    def least_width(self) -> int:
        """The narrowest that drops no column."""
        pairs = zip(self.columns, self._needs, strict=True)
        spare = (
            need - column.grows_from for column, need in pairs if column.grows_from is not None
        )
        return self.needed_width - sum(max(cells, 0) for cells in spare)

    def placed(self, width: int) -> list[tuple[Column[T], int]]:
        """The columns that this width shows, each with its own."""
        if width not in self._placed:
            shown = [
                (column, need if column.grows_from is None else min(need, column.grows_from))
                for column, need in zip(self.columns, self._needs, strict=True)
            ]
            while (spare := width - 1 + GAP - sum(cells + GAP for _, cells in shown)) < 0:
                last = max(shown, key=lambda pair: pair[0].drop_order, default=None)
                if not (last and last[0].drop_order):
                    break
                shown.remove(last)
            self._placed[width] = [
                (column, cells if column.grows_from is None else max(cells + spare, 4))
                for column, cells in shown
            ]
        return self._placed[width]

    def row(self, row: T, width: int) -> list[Span]:
        spans: list[Span] = []
        for column, cells in self.placed(width):
            spans += _fit_cell(cell_spans(column.cell(row)), cells, is_number=column.is_number)
            spans.append((" " * GAP, "plain"))
        return spans[:-1]

    def header(self, width: int, sort: Sort | None) -> list[Span]:
        spans: list[Span] = []
        for column, cells in self.placed(width):
            title = fit(column.title.upper(), cells).rstrip()
            title = title.rjust(cells) if column.is_number else title
            is_sorted = sort is not None and sort.title == column.title
            mark = ("▼" if sort.is_descending else "▲") if sort and is_sorted else ""
            spans.append(((title + mark).ljust(cells + GAP), "strong" if is_sorted else "muted"))
        return [*spans[:-1], (spans[-1][0].rstrip(), spans[-1][1])] if spans else []

    def column_at(self, x: int, width: int) -> Column[T] | None:
        for column, cells in self.placed(width):
            if (x := x - cells - GAP) < 0:
                return column
        return None


class RememberingLayout(Layout[T]):
    """For rows that are tuples of what they show: one that has not changed is not drawn again."""

    def __init__(self, columns: Sequence[Column[T]], rows: Sequence[T]) -> None:
        super().__init__(columns, rows)
        self._drawn: dict[tuple[T, int], list[Span]] = {}

    def at_least(self, before: "RememberingLayout[T]") -> "RememberingLayout[T]":
        """No column gets narrower than it was, so that the list does not jump as rows leave."""
        if len(before.columns) == len(self.columns):
            self._needs = list(map(max, self._needs, before._needs))
        return before if self._needs == before._needs else self

    def row(self, row: T, width: int) -> list[Span]:
        if (spans := self._drawn.get((row, width))) is None:
            if len(self._drawn) > _REMEMBERED_ROWS:
                self._drawn.clear()
            spans = self._drawn[row, width] = _joined(super().row(row, width))
        return spans


def _joined(spans: list[Span]) -> list[Span]:
    """Painting takes time for each span, and a space looks the same in any text colour."""
    joined = spans[:1]
    for text, role in spans[1:]:
        if role == joined[-1][1] or text.isspace():
            joined[-1] = (joined[-1][0] + text, joined[-1][1])
        else:
            joined.append((text, role))
    return joined


def sorted_rows(rows: Sequence[T], columns: Sequence[Column[T]], sort: Sort | None) -> list[T]:
    """Rows with nothing in the column come last, in either direction."""
    key = next((c.sort_key for c in columns if sort and c.title == sort.title), None)
    if not (sort and key):
        return list(rows)
    filled = [row for row in rows if key(row) is not None]
    empty = [row for row in rows if key(row) is None]
    return sorted(filled, key=key, reverse=sort.is_descending) + empty
