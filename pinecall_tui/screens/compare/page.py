"""The page that two calls are compared on, wherever that is."""

from collections.abc import Iterable

from pinecall_tui.actions.runs import compare
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.widgets.paired_page import PairedPage


class SidesPage(PairedPage):
    def __init__(
        self, context: AppContext, *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.context = context
        self._wanted: list[Side] = []

    def read(self, sides: Iterable[Side]) -> tuple[Side, Side]:
        """The two as the cache has them. Sync is asked for what it lacks."""
        left, right = (compare.from_cache(self.context.store, side) for side in sides)
        wanted = [side for side in (left, right) if side.needs_fetch]
        if wanted and wanted != self._wanted:
            self.context.keep_fresh(
                "the calls compared", lambda to: compare.fetch_sides(to, wanted)
            )
        self._wanted = wanted
        return left, right
