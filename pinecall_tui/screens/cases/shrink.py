"""`S` on a case: what shrinking costs, the lines as they go, and the golden that is left."""

import threading

from pinecall_tui.actions.cases.shrink import shrink_case
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.shrink_rule import DEFAULT_MAX_PLAYS
from pinecall_tui.models.cases.shrinking import Shrinking
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.context import AppContext, post
from pinecall_tui.views.cases import shrinking
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.widgets.dialogs import Answer, Dialog

_SAVING_S = 2.0


def shrink(context: AppContext, case: Case) -> None:
    """On a case that is being shrunk, or was while the user looked elsewhere, it shows that."""
    if job := context.shared(_Jobs).by_case.get(case.id):
        job.show()
        return

    def start() -> None:
        with_process(context, case.agent, lambda _: _Job(context, case).start(), SANDBOX)

    lines = [
        line(
            "Cuts ",
            (case.name, "strong"),
            " to the fewest turns that still break its judge, and saves those as a golden.",
        ),
        line(shrinking.cost_words(case, DEFAULT_MAX_PLAYS)),
    ]
    context.app.push_screen(Dialog("Shrink", lines, [Answer("enter", "Shrink", start)]))


class _Jobs:
    """Those whose result the user has yet to see."""

    def __init__(self, context: AppContext) -> None:
        self.by_case: dict[str, _Job] = {}
        context.at_stop(self._stop_all)

    def _stop_all(self) -> None:
        for job in self.by_case.values():
            job.stop.set()
        for job in self.by_case.values():
            job.has_ended.wait(_SAVING_S)


class _ProgressDialog(Dialog):
    CLOSE_LABEL = "Leave it running"

    def show(self, lines: list[Line]) -> None:
        self.page.show(lines)
        if self.is_mounted:
            self.fit()


class _Job:
    def __init__(self, context: AppContext, case: Case) -> None:
        self._context, self._jobs = context, context.shared(_Jobs).by_case
        self._now = Shrinking(case, DEFAULT_MAX_PLAYS, case.golden)
        self._dialog: _ProgressDialog | None = None
        self.stop, self.has_ended = threading.Event(), threading.Event()

    def start(self) -> None:
        case = self._now.case
        self._context.work(f"Shrinking {case.name}", self._work, self._finish, self._fail)
        self._jobs[case.id] = self
        self.show()

    def show(self) -> None:
        now, app = self._now, self._context.app
        if now.ending:
            del self._jobs[now.case.id]
            shown = self._context.short(now.path) if now.path else ""
            app.push_screen(Dialog("Shrink", shrinking.result_lines(now, shown)))
            return
        answers = [Answer("x", "Stop, and keep the shortest", self.stop.set)]
        self._dialog = _ProgressDialog(f"Shrinking {now.case.name}", self._lines(), answers)
        app.push_screen(self._dialog)

    def _lines(self) -> list[Line]:
        progress = [line((shrinking.progress_words(self._now), "accent"))]
        return paragraphs(progress, shrinking.turn_lines(self._now))

    def _work(self) -> Shrinking:
        def report(now: Shrinking) -> None:
            post(self._context.app, lambda: self._update(now))

        try:
            return shrink_case(
                self._context.pool, self._now.case, on_progress=report, stop=self.stop
            )
        finally:
            self.has_ended.set()

    def _update(self, now: Shrinking) -> None:
        self._now = now
        if self._dialog and self._dialog.is_active:
            self._dialog.show(self._lines())

    def _finish(self, result: Shrinking) -> None:
        self._now = result
        if self._dialog and self._dialog.is_active:
            self._dialog.finish(self.show)
        else:
            words = (
                f"{shrinking.headline(result)} {key_name('cases.shrink', 'S')} on the case "
                "shows more."
            )
            self._context.say(words, "warn" if result.exit_code else "good")

    def _fail(self, error: Exception) -> None:
        del self._jobs[self._now.case.id]
        if self._dialog:
            self._dialog.action_cancel()
        raise error
