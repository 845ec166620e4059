"""The column that says how each case's newest replay ended."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pinecall_tui import actions
from pinecall_tui.models.cases.case import Case
from pinecall_tui.screens.frame.context import AppContext, in_thread
from pinecall_tui.views.lines import Line, Span

if TYPE_CHECKING:
    from pinecall_tui.actions.cases.replays import ReplayTracker
    from pinecall_tui.models.cases.replays import Replay


class ReplayColumn:
    """Empty in the first frame, since the tracker's imports would delay it."""

    def __init__(self, context: AppContext, repaint: Callable[[], object]) -> None:
        self._context, self._repaint = context, repaint
        self._tracker: ReplayTracker | None = None
        self._has_started = False

    @property
    def by_case(self) -> dict[str, "Replay"]:
        return self._tracker.by_case if self._tracker else {}

    def refresh(self) -> None:
        if self._tracker:
            self._tracker.refresh()
        elif not self._has_started:
            self._has_started, app = True, self._context.app
            app.call_after_refresh(in_thread, app, self._new_tracker, self._use_tracker)

    def watch_settings(self) -> None:
        if self._tracker:
            self._tracker.watch_settings()

    def marks(self, case: Case) -> tuple[Span, ...]:
        """The column is there only once some case has been played."""
        if not (self._tracker and self.by_case):
            return ()
        text, role = self._tracker.mark(case) or ("", "plain")
        return ((text.rstrip().ljust(2), role),)

    def lines(self, case: Case) -> list[Line]:
        return self._tracker.lines(case) if self._tracker else []

    def _new_tracker(self) -> "ReplayTracker":
        context = self._context
        return actions.cases.replays.ReplayTracker(
            context.background, self._repaint, is_busy=lambda: bool(context.tasks)
        )

    def _use_tracker(self, tracker: "ReplayTracker") -> None:
        self._tracker = tracker
        tracker.refresh()
