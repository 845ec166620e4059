"""The Cases screen's fourth tab: broken calls of which the gateway made no case."""

from typing import Any

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import age
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.cases.long_calls import MAX_TURNS, cut_of
from pinecall_tui.models.filters import values_of
from pinecall_tui.models.query import Query, starts_a_word
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.preview import readable_call, why_not_fetched
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.calls.transcript import excerpt, transcript_lines, verdict_line
from pinecall_tui.views.cases.rows import NEWEST_FIRST
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import line, paragraphs, warning_line
from pinecall_tui.widgets.table import Table

_COLUMNS: list[Column[CallRow]] = [
    Column("", lambda call: ("✗", "bad")),
    Column("What broke", lambda call: call.reason, grows_from=28),
    Column(
        "Age",
        lambda call: (age(call.started_at), "muted"),
        lambda call: -call.started_at,
        is_number=True,
    ),
]


_SEARCHES = "Only words, agent:, env: and since: search these calls. Calls has the other filters."


def is_found(call: CallRow, query: Query) -> bool:
    """A list's row has no judge's name and no version, so those filters find nothing."""
    known = {"agent": call.agent, "env": call.env}
    text = f"{call.id} {call.agent} {call.reason} {call.wire.get('outcome') or ''}"
    return (
        query.statuses is None
        and call.started_at >= (query.since or 0)
        and all(starts_a_word(word, text) for word in query.words)
        and all(
            name in known and any(starts_a_word(value, known[name]) for value in values_of(values))
            for name, values in query.filters
        )
    )


class NotKeptTab:
    def __init__(self, context: AppContext, rows: Table[Any], page: TranscriptPane) -> None:
        self._context, self._rows, self._page = context, rows, page

    @property
    def call(self) -> CallRow | None:
        row = self._rows.selected
        return row if isinstance(row, CallRow) else None

    def show(self, calls: list[CallRow], *, is_searched: bool, bad_filter: str | None) -> None:
        empty = [line(("No broken call that you can read is without a case.", "muted"))]
        if bad_filter:
            empty = [warning_line(bad_filter)]
        elif is_searched:
            empty = [line(("Nothing matches.", "strong")), line((_SEARCHES, "muted"))]
        self._rows.show_rows(
            calls, _COLUMNS, lambda call: call.id, sort=NEWEST_FIRST, empty=empty, view="not kept"
        )
        self._preview()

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
            f"{key_name('cases.keep', 'K')} keeps its last {MAX_TURNS}, straight into the nightly."
        )
    return (
        f"This call has no case, as when the inbox was full. {key_name('cases.keep', 'K')} "
        "keeps it, into the nightly."
    )
