"""Lines of text in a pane, wrapped to its width."""

from collections.abc import Sequence

from rich.segment import Segment

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.paint import Colours, wrap
from pinecall_tui.widgets.pane import Pane

Row = tuple[list[Span], Line]


def rows_of(lines: Sequence[Line], width: int) -> list[Row]:
    return [(row, line) for line in lines for row in wrap(line, width)]


class Page(Pane):
    def __init__(
        self, lines: Sequence[Line] = (), *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.lines = lines
        # Shown while there are no lines.
        self.placeholder: Sequence[Line] = ()
        self._fallback: Sequence[Line] = ()
        self._subject: object = None
        self._wrapped: tuple[tuple[int, int], list[Row]] | None = None

    def show(
        self, lines: Sequence[Line], subject: object = None, *, fallback: Sequence[Line] = ()
    ) -> None:
        """It keeps its place while the subject is the same.

        The fallback is shown instead when a cited line would be out of sight.
        """
        if (subject, lines, fallback) == (self._subject, self.lines, self._fallback):
            return
        top = self.top if subject == self._subject else 0
        self.lines, self._fallback, self._subject, self._wrapped = lines, fallback, subject, None
        self.scroll_to_row(top)
        self.refresh()

    @property
    def rows(self) -> list[Row]:
        size = (self.inner_width, self.inner_height)
        if self._wrapped is None or self._wrapped[0] != size:
            width = self.inner_width - 2 if self.inner_width else 78
            rows = self.wrap_lines(self.lines or self.placeholder, width)
            if self._fallback and any(line.is_cited for _, line in rows[self.inner_height :]):
                rows = self.wrap_lines(self._fallback, width)
            self._wrapped = (size, rows)
        return self._wrapped[1]

    def wrap_lines(self, lines: Sequence[Line], width: int) -> list[Row]:
        return rows_of(lines, width)

    @property
    def row_count(self) -> int:
        return len(self.rows)

    def on_resize(self) -> None:
        self.scroll_to_row(self.top)

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        if index >= len(rows := self.rows):
            return palette.row((), width)
        spans, line = rows[index]
        return palette.row([(" ", "plain"), *spans], width, "cited" if line.is_cited else "base")
