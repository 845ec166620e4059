"""`enter` on a proof's row: its plays a pair at a time, before beside after."""

from collections.abc import Callable

from textual.app import ComposeResult

from pinecall_tui.screens.calls.transcript import why_call_missing
from pinecall_tui.screens.compare.page import SidesPage
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.groups.proof_board import LEGEND, BoardRow
from pinecall_tui.views.groups.proof_pair import pair_lines, sides_at
from pinecall_tui.views.lines import line
from pinecall_tui.views.runs import side_by_side
from pinecall_tui.widgets.keys import bind


class PairPane(SidesPage):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context, id="pair")

    def show_pair(self, row: BoardRow | None, index: int) -> None:
        self.set_title(row.name if row else "")
        if row is None or not row.pair_count:
            self.set_caption()
            self.show([line(("Its calls will show here, before beside after.", "muted"))])
            return
        before, after = self.read(sides_at(row, index))
        self.set_caption((f"play {index + 1} of {row.pair_count}", "muted"))
        lines = pair_lines(row, index, before, after, why_call_missing(self.context))
        self.show(lines, (row.key, index))


class PairScreen(Frame):
    BINDINGS = [
        bind("pair.previous", "h,left", "The play before this one", footer="previous play"),
        bind("pair.next", "l,right", "The play after this one", footer="next play"),
        bind("pair.close", "escape", "Back to the proof", footer="back", action="back"),
    ]
    LEGEND = (*LEGEND[:3], *side_by_side.LEGEND)

    def __init__(
        self, context: AppContext, row: BoardRow, read: Callable[[], BoardRow | None]
    ) -> None:
        """`read` gives the row as it is now, since the proof may be playing."""
        super().__init__(context)
        self.pane = PairPane(context)
        self._row, self._read, self._index = row, read, row.telling_pair

    def compose_panes(self) -> ComposeResult:
        yield self.pane

    def reload(self) -> None:
        self._row = self._read() or self._row
        self.pane.show_pair(self._row, self._index)
        self.paint_bars()

    def why_not(self, action: str) -> str | None:
        if action == "previous" and not self._index:
            return "This is its first play."
        is_last = self._index + 1 >= self._row.pair_count
        return "This is its last play." if action == "next" and is_last else None

    def action_previous(self) -> None:
        self._index -= 1
        self.reload()

    def action_next(self) -> None:
        self._index += 1
        self.reload()
