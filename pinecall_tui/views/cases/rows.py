"""Cases as rows of a list."""

from pinecall_tui.core.text import age
from pinecall_tui.models.cases import APPROVED, PENDING, Case
from pinecall_tui.models.decisions import PAST_TENSE
from pinecall_tui.views.lines import Line, Span, fit, line, width_of

UNSEEN: Span = ("•", "accent")
MARKED: Span = ("■", "warn")
UNSENT: Span = ("↑", "warn")
NOT_APPLIED: Span = ("!", "bad")
_MEANINGS: dict[Span, str] = {
    UNSEEN: "You have not looked at it yet",
    MARKED: "Marked with space, for the next decision",
    UNSENT: "Your decision has not been sent yet",
    NOT_APPLIED: "Your decision was not applied. U says why",
    ("✓", "good"): "It held when it was last played",
    ("✗", "bad"): "It broke when it was last played",
    ("?", "warn"): "Its last play could not be measured",
    ("~", "muted"): "The code or the settings have changed since that play",
}
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>9}  ", role)]) for (mark, role), words in _MEANINGS.items()
)

_AGENT_FROM = 48
_AGENT_WIDTH = 11
_AGE_WIDTH = 4


def agent_column(agent: str, width: int) -> str:
    """Empty in a list too narrow for it."""
    return f" {fit(agent, _AGENT_WIDTH)}" if width >= _AGENT_FROM else ""


def case_row(
    case: Case, width: int, mark: Span, *, with_agent: bool = False, in_tab: str | None = None
) -> list[Span]:
    """A case whose status is not its tab's shows that status in place of its judge."""
    judge_width = 18 if width >= 96 else 14 if width >= 64 else 10
    more = f"+{len(case.judges) - 1}" if len(case.judges) > 1 else ""
    judge: Span = (
        fit(
            fit(next(iter(case.judges), "kept"), judge_width - len(more)).rstrip() + more,
            judge_width,
        ),
        "tool",
    )
    if in_tab not in (None, case.status):
        judge = (fit(PAST_TENSE.get(case.status, case.status), judge_width), "warn")
    agent = agent_column(case.agent, width) if with_agent else ""
    room = width - judge_width - _AGE_WIDTH - 3 - width_of(agent)
    return [
        mark,
        judge,
        (f" {fit(case.opening_line, room)}", "plain"),
        (f"{agent} {age(case.created_at):>{_AGE_WIDTH}}", "muted"),
    ]


def empty_list_lines(status: str, *, is_filtered: bool, is_synced: bool) -> list[Line]:
    if is_filtered:
        lead, more = "Nothing here matches.", "] tries the next tab, and esc clears the search."
    elif not is_synced:
        lead, more = "Nothing is cached yet.", "Cases appear as soon as the gateway answers."
    elif status == PENDING:
        lead, more = "Nothing is waiting.", "A call that breaks a judge appears here."
    elif status == APPROVED:
        lead, more = "The nightly is empty.", "Press a on a waiting case to add it."
    else:
        lead, more = "Nothing was dismissed.", "Press d or w on a waiting case to dismiss it."
    return [line((lead, "strong")), line((more, "muted"))]
