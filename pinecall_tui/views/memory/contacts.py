"""The columns of the list of contacts, and a contact's cached calls."""

from collections.abc import Sequence
from typing import NamedTuple

from pinecall_tui.core.text import age, count
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.views.calls.rows import gist_of, verdict_of
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Line, Span, line

_MOST_CALLS = 20
LEGEND = (
    line("A current fact, which the agent recalls", gutter=[("    ●  ", "good")]),
    line("A fact that was superseded or ended", gutter=[("    ○  ", "muted")]),
    line("The gateway has more contacts, read as you move down", gutter=[("  50+  ", "strong")]),
    line("The contact's calls among those cached on this machine", gutter=[("CALLS  ", "muted")]),
)


class ContactRow(NamedTuple):
    contact: str
    texts: Sequence[str]
    # Newest first.
    calls: Sequence[CallRow]
    # Stands in for the facts when none is listed.
    note: str


def _facts_cell(row: ContactRow) -> Span:
    words = " · ".join(text.removesuffix(".") for text in row.texts)
    return (words, "plain") if words else (row.note, "muted")


def contact_columns(*, with_calls: bool) -> list[Column[ContactRow]]:
    about_calls: list[Column[ContactRow]] = [
        Column(
            "Calls",
            lambda row: (str(len(row.calls) or ""), "muted"),
            lambda row: len(row.calls) or None,
            is_number=True,
            drop_order=2,
        ),
        Column(
            "Last call",
            lambda row: (age(row.calls[0].started_at) if row.calls else "", "muted"),
            lambda row: -row.calls[0].started_at if row.calls else None,
            is_number=True,
            drop_order=1,
        ),
    ]
    return [
        Column("Contact", lambda row: row.contact, lambda row: row.contact.casefold(), 24),
        Column("Remembered", _facts_cell, lambda row: -len(row.texts), grows_from=24),
        *about_calls * with_calls,
    ]


def call_lines(calls: Sequence[CallRow]) -> list[Line]:
    if not calls:
        return []
    return [
        line((count(len(calls), "recent call"), "accent")),
        *map(_call_line, calls[:_MOST_CALLS]),
    ]


def _call_line(row: CallRow) -> Line:
    words, role = verdict_of(row)
    gutter: list[Span] = [(f"{age(row.started_at):>3}  ", "muted"), (f"{words:<11}", role)]
    return line((gist_of(row), "plain" if row.has_broken else "muted"), gutter=gutter)
