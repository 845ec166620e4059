"""A group in the app: its row, and its page with the next step."""

from collections.abc import Sequence

from pinecall_tui.core.text import ago
from pinecall_tui.models.cases import PENDING, Case, Group
from pinecall_tui.models.decisions import PAST_TENSE
from pinecall_tui.views.cases.rows import agent_column
from pinecall_tui.views.groups.diagnosis import diagnosis_lines, size_words
from pinecall_tui.views.lines import Line, Span, fit, line, paragraphs, width_of


def group_row(group: Group, number: int, width: int, *, with_agent: bool) -> list[Span]:
    agent = agent_column(group.agent, width) if with_agent else ""
    kind = fit(group.proposal.kind, 9).rstrip() if group.proposal else ""
    room = width - 20 - len(kind) - width_of(agent)
    return [
        (f"{number:>3} ", "strong"),
        (fit(group.judge, 14), "tool"),
        (f" {fit(group.cause, room)} ", "plain"),
        (kind, "accent"),
        (agent, "muted"),
    ]


def group_page(
    group: Group, cases: Sequence[Case], width: int, step: str | None = None
) -> list[Line]:
    about = line((f"{size_words(group)} · first seen {ago(group.since)} · {group.id}", "muted"))
    waiting_first = sorted(cases, key=lambda case: case.status != PENDING)
    listed = [_case_line(group, case, width) for case in waiting_first]
    return paragraphs(diagnosis_lines(group, step), listed, [about])


def _case_line(group: Group, case: Case, width: int) -> Line:
    is_waiting = case.status == PENDING
    notes = [f"also {judge}" for judge in case.judges if judge != group.judge]
    notes += ["simulated"] * bool(case.persona)
    note = fit(" · ".join([*notes, ago(case.created_at)]), 30).rstrip()
    status = "waiting" if is_waiting else PAST_TENSE.get(case.status, case.status)
    return line(
        (fit(case.opening_line, width - 12 - len(note)), "plain" if is_waiting else "muted"),
        (f" {note}", "muted"),
        gutter=[(fit(status, 11), "warn" if is_waiting else "muted")],
    )
