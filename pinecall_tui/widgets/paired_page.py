"""A page on which some passages are shown in two columns."""

import itertools
from collections.abc import Iterator, Sequence

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.views.runs.side_by_side import Pair
from pinecall_tui.widgets.page import Page, Row, rows_of
from pinecall_tui.widgets.paint import cells_of

_RULE = " │ "


class PairedPage(Page):
    def wrap_lines(self, lines: Sequence[Line], width: int) -> list[Row]:
        rows: list[Row] = []
        for line in lines:
            rows += _paired_rows(line, width) if isinstance(line, Pair) else rows_of([line], width)
        return rows


def _paired_rows(pair: Pair, width: int) -> Iterator[Row]:
    column = (width - len(_RULE)) // 2
    sides = ([spans for spans, _ in rows_of(side, column)] for side in (pair.left, pair.right))
    for left, right in itertools.zip_longest(*sides, fillvalue=list[Span]()):
        yield [*left, (" " * (column - cells_of(left)), "plain"), (_RULE, "muted"), *right], pair
