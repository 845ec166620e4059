"""`enter` on a proof's row: its plays a pair at a time, before beside after."""

from collections.abc import Callable

from textual.app import ComposeResult

from pinecall_tui.actions.runs import compare
from pinecall_tui.models.diffs import Side
from pinecall_tui.screens.calls.transcript import why_call_missing
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.groups.proof_board import LEGEND, BoardRow
from pinecall_tui.views.groups.proof_pair import pair_lines, sides_at
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paired_page import PairedPage


class PairPane(PairedPage):
    def __init__(self, context: AppContext) -> None:
        super().__init__(id="pair")
        self._app_context = context
        self._wanted: list[Side] = []

    def show_pair(self, row: BoardRow | None, index: int) -> None:
        self.set_title(row.name if row else "")
        if row is None or not row.pair_count:
            self.set_caption()
            self.show([line(("Its calls will show here, before beside after.", "muted"))])
            return
        context = self._app_context
        before, after = (compare.from_cache(context.store, side) for side in sides_at(row, index))
        wanted = [side for side in (before, after) if side.needs_fetch]
        if wanted and wanted != self._wanted:
            context.keep_fresh("the pair in view", lambda to: compare.fetch_sides(to, wanted))
        self._wanted = wanted
        self.set_caption((f"play {index + 1} of {row.pair_count}", "muted"))
        lines = pair_lines(row, index, before, after, why_call_missing(context))
        self.show(lines, (row.key, index))


class PairScreen(Frame):
    BINDINGS = [
        bind("pair.previous", "h,left", "The play before this one", footer="previous play"),
        bind("pair.next", "l,right", "The play after this one", footer="next play"),
        bind("pair.close", "escape", "Back to the proof", footer="back", action="back"),
    ]
    LEGEND = (*LEGEND[:3], line("Only this side has the line", gutter=[(f"{'≠':>9}  ", "warn")]))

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
