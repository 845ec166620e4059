"""Any two calls side by side: two cells of a matrix, or two simulations."""

from collections.abc import Callable

from textual.app import ComposeResult

from pinecall_tui.actions import share
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.screens.calls.transcript import why_call_missing
from pinecall_tui.screens.compare.page import SidesPage
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.share.dialog import offer_markdown
from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.views.runs.side_by_side import LEGEND, calls_then_prompts
from pinecall_tui.widgets.keys import bind


class CompareScreen(Frame):
    BINDINGS = [bind("compare.close", "escape", "Back", footer="back", action="back"), MARKDOWN_KEY]
    LEGEND = LEGEND

    def __init__(self, context: AppContext, read: Callable[[], list[Side]]) -> None:
        """`read` gives the two as they are now, since a run may be playing, or be erased."""
        super().__init__(context)
        self.page = SidesPage(context)
        self._read, self._env = read, read()[0].env

    @property
    def env_in_view(self) -> str:
        return self._env

    def compose_panes(self) -> ComposeResult:
        yield self.page

    def reload(self) -> None:
        left, right = self.page.read(self._read())
        self.page.set_title("Side by side")
        self.page.set_caption(("≠", "warn"), (" only this side has the line", "muted"))
        self.page.show(calls_then_prompts(left, right, why_call_missing(self.context)))

    def action_markdown(self) -> None:
        offer_markdown(
            self.context,
            "the two calls",
            lambda offline: share.pairs_report(self.session, [self._read()], offline=offline),
        )
