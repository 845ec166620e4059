"""The columns of the list of calls, and what is said of a search that is not complete."""

import time
from collections.abc import Callable, Mapping

from pinecall_tui.core.text import age, count
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import JUDGES, VERSION, CallFacts, Scan
from pinecall_tui.views.calls.rows import cost_of, gist_of
from pinecall_tui.views.cases.rows import judges_cell
from pinecall_tui.views.columns import Column
from pinecall_tui.views.legend import legend
from pinecall_tui.views.lines import Span

_MEANINGS: dict[Span, str] = {
    ("✗ broke", "bad"): "A judge broke it",
    ("· passed", "plain"): "Its judges passed it, and its log has not been read",
    ("✓ held", "good"): "Its judges passed it, and its log shows nothing wrong",
    ("?", "warn"): "Not measured, as after an outage or an error",
    ("+1", "tool"): "One more judge broke it",
}
LEGEND = legend(_MEANINGS)


def call_columns(
    verdict_of: Callable[[CallRow], Span], facts: Mapping[str, CallFacts], *, with_agent: bool
) -> list[Column[CallRow]]:
    def judges(row: CallRow) -> tuple[str, ...]:
        return tuple(facts[row.id].get(JUDGES) or ()) if row.has_broken else ()

    def version(row: CallRow) -> int | None:
        return facts[row.id].get(VERSION) or None

    return [
        Column(
            "Verdict",
            verdict_of,
            lambda row: (not row.has_broken, verdict_of(row)),
            10,
            min_width=8,
        ),
        Column(
            "Judge",
            lambda row: judges_cell(judges(row)),
            lambda row: judges(row) or None,
            max_width=14,
            min_width=9,
        ),
        Column(
            "What happened",
            lambda row: (gist_of(row), "plain" if row.has_broken or row.is_live else "muted"),
            grows_from=26,
        ),
        _detail("Caller", _caller_of, 3),
        *[_detail("Agent", lambda row: row.agent, 4)] * with_agent,
        Column("Length", _length_cell, _seconds_of, is_number=True, drop_order=2),
        Column(
            "Ver",
            lambda row: (f"v{version(row)}" if version(row) else "", "muted"),
            version,
            is_number=True,
            drop_order=1,
        ),
        Column(
            "Cost",
            lambda row: (cost_of(row.wire), "muted"),
            lambda row: (row.wire.get("cost") or {}).get("usd"),
            is_number=True,
            drop_order=5,
        ),
        Column(
            "Age",
            lambda row: (age(row.started_at) if row.started_at else "", "muted"),
            lambda row: -(row.started_at or float("inf")),
            is_number=True,
        ),
    ]


def _detail(title: str, text_of: Callable[[CallRow], str], drop_order: int) -> Column[CallRow]:
    return Column(
        title,
        lambda row: (text_of(row), "muted"),
        lambda row: text_of(row).casefold() or None,
        max_width=12,
        drop_order=drop_order,
    )


def _caller_of(row: CallRow) -> str:
    caller = row.wire.get("caller") or {}
    far_end = (
        row.wire.get("to") if row.wire.get("direction") == "outbound" else row.wire.get("from")
    )
    return str(caller.get("name") or caller.get("phone") or caller.get("id") or far_end or "")


def _seconds_of(row: CallRow) -> float | None:
    ended_at = row.wire.get("ended_at")
    return max(ended_at - row.started_at, 0) if ended_at and row.started_at else None


def _length_cell(row: CallRow) -> Span:
    seconds = _seconds_of(row)
    return ("" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60)), "muted")


def searched_back_to(scan: Scan) -> str:
    return f"back to {time.strftime('%d %b %H:%M', time.localtime(scan.last_started_at))}"


def unchecked_words(scan: Scan) -> str:
    return f"{count(scan.unchecked, 'call')} may match too, but could not be checked."
