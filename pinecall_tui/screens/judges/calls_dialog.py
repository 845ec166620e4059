"""A judge's verdicts on some calls. A row opens its call, and `esc` comes back here."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult

from pinecall_tui.models.calls.call import Call, Judgment
from pinecall_tui.screens.calls.call_screen import CallScreen
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.calls.transcript import transcript_lines, verdict_line
from pinecall_tui.views.judges.calls import JudgedCall, call_columns
from pinecall_tui.views.judges.labels import label_line
from pinecall_tui.views.lines import Line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.table import Table


class JudgedCallScreen(CallScreen):
    """With the row's verdict and cited lines, since a trial's are not in the call's log."""

    def __init__(self, context: AppContext, row: JudgedCall, judgment: Judgment, env: str) -> None:
        super().__init__(context, row.call, env)
        self._judgment, self._label = judgment, row.label

    def show_call(self, call: Call) -> None:
        label = [] if self._label is None else [label_line(held=self._label)]
        lines = transcript_lines(call.moments, call.cited_at(set(self._judgment.seqs)))
        self.page.show_call(call, head=[verdict_line(self._judgment), *label], lines=lines)


class CallsDialog(Dialog):
    CLOSE_LABEL = "Close"

    def __init__(
        self,
        context: AppContext,
        title: str,
        lines: Sequence[Line],
        rows: Sequence[JudgedCall],
        env: str,
        answers: Sequence[Answer] = (),
    ) -> None:
        self._open = Answer("enter", "Open the call", self._open_call)
        super().__init__(title, lines, [self._open, *answers] if rows else answers)
        self._app_context, self._env = context, env
        self.table = Table[JudgedCall](on_open=self._open_call)
        has_labels = any(row.label is not None for row in rows)
        self.table.show_rows(rows, call_columns(has_labels=has_labels), lambda row: row.call)

    def compose_fields(self) -> ComposeResult:
        if self.table.rows:
            yield self.table

    def finish(self, then: Callable[[], object]) -> None:
        """A trial was paid for, so it stays open under its call."""
        if then is self._open.then:
            then()
        else:
            super().finish(then)

    def _open_call(self) -> None:
        context, row = self._app_context, self.table.selected
        if row and self.is_active:
            self.app.push_screen(
                JudgedCallScreen(context, row, row.judgment, self._env)
                if row.judgment
                else CallScreen(context, row.call, self._env)
            )
