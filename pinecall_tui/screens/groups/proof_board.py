"""The pane with a proof's marks. Its cursor follows the plays until the user moves it."""

from collections.abc import Callable, Sequence

from rich.segment import Segment

from pinecall_tui.views.groups.proof_board import BoardRow, most_marks, row_spans
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import Colours
from pinecall_tui.widgets.rows import RowList


class ProofBoard(RowList):
    BINDINGS = [bind("proof.open", "enter", "Open a play, before beside after", footer="open")]

    def __init__(self, on_move: Callable[[], object], on_open: Callable[[], object]) -> None:
        super().__init__(on_move, on_open, id="board")
        self.listed: Sequence[BoardRow] = ()
        self.follows = True

    @property
    def row(self) -> BoardRow | None:
        return self.at_cursor(self.listed)

    def show_rows(self, rows: Sequence[BoardRow], *, is_running: bool) -> None:
        keys, most = [row.key for row in rows], most_marks(rows)
        cursor = keys.index(self.row.key) if self.row and self.row.key in keys else 1
        if self.follows and is_running:
            had = {row.key: _plays_in(row) for row in self.listed}
            grown = (at for at, row in enumerate(rows) if _plays_in(row) > had.get(row.key, 0))
            cursor = max(grown, default=cursor)
        elif self.follows:
            cursor = next((at for at, row in enumerate(rows) if row.result[1] == "bad"), 1)
        self.listed = rows
        self.show(len(rows), lambda at, width: row_spans(rows[at], width, most), cursor=cursor)

    def move_by(self, rows: int) -> None:
        """It steps over the headings."""
        target = max(min(self.cursor + rows, len(self.listed) - 1), 1)
        if target < len(self.listed) and self.listed[target].trial is None:
            target += 1 if rows > 0 else -1
        self.follows = False
        super().move_by(target - self.cursor)

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        """The heading of the top row stays in view."""
        if index == self.top and index != self.cursor and index < len(self.listed):
            index = max(at for at in range(index + 1) if self.listed[at].trial is None)
        return super().paint_row(index, width, palette)


def _plays_in(row: BoardRow) -> int:
    return len(row.trial.plays) if row.trial else 0
