"""The Cases screen's fourth tab: broken calls of which the gateway made no case."""

from pinecall_tui.core.text import age
from pinecall_tui.models.calls import Call, CallRow
from pinecall_tui.models.long_calls import MAX_TURNS, cut_of
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.preview import readable_call, why_not_fetched
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.calls.transcript import excerpt, transcript_lines, verdict_line
from pinecall_tui.views.lines import Span, fit, line, paragraphs
from pinecall_tui.widgets.rows import RowList

_NO_CASE = "This call has no case, as when the inbox was full. K keeps it, into the nightly."


class NotKeptTab:
    def __init__(self, context: AppContext, rows: RowList, page: TranscriptPane) -> None:
        self._context, self._rows, self._page = context, rows, page
        self.calls: list[CallRow] = []

    @property
    def call(self) -> CallRow | None:
        return self._rows.at_cursor(self.calls)

    def show(self, calls: list[CallRow]) -> None:
        selected, ids = self.call, [call.id for call in calls]
        self.calls = calls
        cursor = ids.index(selected.id) if selected and selected.id in ids else None
        empty = [line(("No broken call that you can read is without a case.", "muted"))]
        self._rows.show(len(calls), self._row, cursor=cursor, empty=empty)
        self._preview()

    def _row(self, index: int, width: int) -> list[Span]:
        call = self.calls[index]
        return [
            ("✗ ", "bad"),
            (fit(call.reason, width - 7), "plain"),
            (f"{age(call.started_at):>5}", "muted"),
        ]

    def _preview(self) -> None:
        row = self.call
        self._page.set_title(row.id if row else "")
        if row is None:
            self._page.show([])
            return
        call = readable_call(self._context, row.id, row.env)
        why = [line((_why_not_kept(call), "warn"))]
        if call is None:
            self._page.show(
                paragraphs(
                    [line(row.reason)], why, [line((why_not_fetched(self._context), "muted"))]
                )
            )
            return
        reasons = [verdict_line(verdict) for verdict in call.broken]
        rest = paragraphs(why, transcript_lines(call.moments, call.cited()))
        self._page.show_call(
            call, head=reasons, lines=rest, fallback=paragraphs(reasons + excerpt(call), rest)
        )


def _why_not_kept(call: Call | None) -> str:
    if call and (cut := cut_of(call)):
        return (
            f"This call has {cut.turns} turns, and a case can have {MAX_TURNS}. "
            f"K keeps its last {MAX_TURNS}, straight into the nightly."
        )
    return _NO_CASE
