"""Groups as rows of a table."""

from typing import NamedTuple

from pinecall_tui.core.text import age
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.groups.stages import Stage
from pinecall_tui.views.columns import Column
from pinecall_tui.views.groups.stage import stage_span, step_span


class ListedGroup(NamedTuple):
    group: Group
    stage: Stage
    waiting: int


def group_columns(*, is_open: bool, with_agent: bool) -> list[Column[ListedGroup]]:
    def number(row: ListedGroup) -> int:
        return row.waiting if is_open else row.group.size

    columns: list[Column[ListedGroup]] = [
        Column(
            "waiting" if is_open else "cases",
            lambda row: (f"{number(row):,}", "strong" if number(row) else "muted"),
            number,
            is_number=True,
            drop_order=3,
        ),
        Column("judge", lambda row: (row.group.judge, "tool"), lambda row: row.group.judge, 16),
        Column("stage", lambda row: stage_span(row.stage), lambda row: row.stage.rank),
        Column("next", lambda row: step_span(row.stage), lambda row: row.stage.step, drop_order=1),
        Column(
            "agent",
            lambda row: (row.group.agent, "muted"),
            lambda row: row.group.agent,
            16,
            drop_order=2,
        ),
        Column("what broke", lambda row: row.group.cause, grows_from=18),
        Column(
            "age",
            lambda row: (age(row.group.since), "muted"),
            lambda row: -row.group.since,
            is_number=True,
            drop_order=4,
        ),
    ]
    return [column for column in columns if with_agent or column.title != "agent"]
