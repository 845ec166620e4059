"""Tables for stdout. They are drawn a column at a time, which keeps thousands of rows quick."""

import itertools
from collections.abc import Callable, Iterable, Sequence

from pinecall_tui.core.text import one_line
from pinecall_tui.views.lines import Line, Role, Span, fit, width_of

Cell = str | Span
Colourer = Callable[[str, Role], str]

_GAP = "  "
_NARROWEST_COLUMN = 20


class Drawn(Line):
    """Rows that are already cleaned and coloured: its one span is printed as it is."""


class _Column:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        # Most columns repeat a few values, and each is worked out once.
        self._texts = {
            cell: one_line(cell if isinstance(cell, str) else cell[0]) for cell in set(cells)
        }
        self.width = max(map(width_of, self._texts.values()))

    def drawn(self, width: int, colour: Colourer) -> Iterable[str]:
        drawn = {}
        for cell, text in self._texts.items():
            room = width - width_of(text)
            shown = text if room >= 0 else fit(text, width).rstrip()
            drawn[cell] = (shown if isinstance(cell, str) else colour(shown, cell[1])) + " " * room
        return map(drawn.__getitem__, self._cells)

    def beneath(self, width: int, colour: Colourer) -> Iterable[str]:
        """Each cell on a row of its own, but for the heading."""
        texts = (fit(self._texts[cell], width).rstrip() for cell in self._cells[1:])
        return ["", *(text and f"\n{_GAP}{colour(text, 'muted')}" for text in texts)]


def draw_table(
    headings: Sequence[str], rows: Iterable[Sequence[Cell] | Line], screen: int, colour: Colourer
) -> list[Line]:
    heading: list[Cell] = [(text.upper(), "muted") for text in headings]
    body = [heading, *rows]
    drawn = iter(_draw_rows([row for row in body if not isinstance(row, Line)], screen, colour))
    lines: list[Line] = []
    for is_line, run in itertools.groupby(body, lambda row: isinstance(row, Line)):
        if is_line:
            lines += (row for row in run if isinstance(row, Line))
        else:
            text = "\n".join(itertools.islice(drawn, len(list(run))))
            lines.append(Drawn(((text, "plain"),)))
    return lines


def _draw_rows(rows: list[Sequence[Cell]], screen: int, colour: Colourer) -> Iterable[str]:
    *first, last = map(_Column, zip(*rows, strict=True))
    room = screen - sum(column.width + len(_GAP) for column in first)
    cells = [column.drawn(column.width, colour) for column in first]
    is_stacked = room < min(last.width, _NARROWEST_COLUMN)
    if not is_stacked:
        cells.append(last.drawn(min(last.width, room), colour))
    drawn = map(str.rstrip, map(_GAP.join, zip(*cells, strict=True)))
    # In a narrow window, the last cell goes under its row.
    return (
        map(str.__add__, drawn, last.beneath(screen - len(_GAP), colour)) if is_stacked else drawn
    )
