"""Cases as rows of a list."""

from typing import NamedTuple

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import age
from pinecall_tui.models.cases.case import APPROVED, PENDING, Case
from pinecall_tui.models.cases.decisions import PAST_TENSE
from pinecall_tui.models.cases.listing import Order, SortField
from pinecall_tui.views.columns import Column, Sort
from pinecall_tui.views.legend import legend
from pinecall_tui.views.lines import Line, Span, line

NO_MARK: Span = (" ", "plain")
UNSEEN: Span = ("•", "accent")
MARKED: Span = ("■", "warn")
UNSENT: Span = ("↑", "warn")
NOT_APPLIED: Span = ("!", "bad")
_MEANINGS: dict[Span, str] = {
    UNSEEN: "You have not looked at it yet",
    MARKED: "Marked, for the next decision",
    UNSENT: "Your decision has not been sent yet",
    NOT_APPLIED: "Your decision was not applied. The list of unsent decisions says why",
    ("✓", "good"): "It held when it was last played",
    ("✗", "bad"): "It broke when it was last played",
    ("?", "warn"): "Its last play could not be measured",
    ("✓~ ✗~", "muted"): "The code or the settings have changed since that play",
}
LEGEND = legend(_MEANINGS)

NEWEST_FIRST = Sort("Age")
_SORT_FIELDS: dict[str, SortField] = {"Judge": "judge", "Agent": "agent"}


class CaseRow(NamedTuple):
    marks: tuple[Span, ...]
    judge: Span
    what_broke: Span
    agent: str
    age: str


GONE = CaseRow((NO_MARK,), ("", "plain"), ("no longer on the gateway", "muted"), "", "")


def case_row(case: Case, marks: tuple[Span, ...], *, in_tab: str) -> CaseRow:
    """A case whose status is not its tab's shows that status in place of its judge."""
    judge = judges_cell(case.judges) if case.broke else ("kept", "muted")
    if in_tab != case.status:
        judge = (PAST_TENSE.get(case.status, case.status), "warn")
    return CaseRow(marks, judge, (case.what_broke, "plain"), case.agent, age(case.created_at))


def judges_cell(judges: tuple[str, ...]) -> Span:
    """The first, and how many more."""
    more = f" +{len(judges) - 1}" * (len(judges) > 1)
    return ("".join(judges[:1]) + more, "tool")


def case_columns(*, with_agent: bool) -> list[Column[CaseRow]]:
    """The store sorts these, so a `sort_key` only says that it can."""
    agent: Column[CaseRow] = Column(
        "Agent", lambda row: (row.agent, "muted"), id, max_width=14, drop_order=1
    )
    return [
        Column("", lambda row: list(row.marks), min_width=1),
        Column("Judge", lambda row: row.judge, id, min_width=9, max_width=18),
        Column("What broke", lambda row: row.what_broke, grows_from=28),
        *[agent] * with_agent,
        Column("Age", lambda row: (row.age, "muted"), id, is_number=True),
    ]


def order_of(sort: Sort) -> Order:
    return Order(_SORT_FIELDS.get(sort.title), sort.is_descending)


def empty_list_lines(status: str, *, is_filtered: bool, is_synced: bool) -> list[Line]:
    if is_filtered:
        lead, more = (
            "Nothing here matches.",
            (
                f"{key_name('app.next-tab', ']')} tries the next tab, and "
                f"{key_name('app.back', 'esc')} clears the search."
            ),
        )
    elif not is_synced:
        lead, more = "Nothing is cached yet.", "Cases appear as soon as the gateway answers."
    elif status == PENDING:
        lead, more = "Nothing is waiting.", "A call that breaks a judge appears here."
    elif status == APPROVED:
        lead, more = (
            "The nightly is empty.",
            (f"Press {key_name('cases.approve', 'a')} on a waiting case to add it."),
        )
    else:
        lead, more = (
            "Nothing was dismissed.",
            (
                f"Press {key_name('cases.dismiss', 'd')} or "
                f"{key_name('cases.judge-was-wrong', 'w')} on a waiting case to dismiss it."
            ),
        )
    return [line((lead, "strong")), line((more, "muted"))]
