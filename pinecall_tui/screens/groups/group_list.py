"""The table of groups: open or closed, searched, and the most urgent first."""

from collections.abc import Iterable

from pinecall_tui.models.groups.stages import StageName
from pinecall_tui.models.query import fold
from pinecall_tui.views.groups.rows import ListedGroup, group_columns
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.table import Table

_FRAME_AND_HEADER = 3
# For `Table` to leave the cursor where it is, and not follow a row.
_NO_ROW = ""


def list_groups(
    table: Table[ListedGroup],
    groups: Iterable[ListedGroup],
    tab: int,
    typed: str,
    stay_on: str | None,
) -> None:
    """The group `stay_on` is under the cursor, and stays listed until the cursor leaves it."""
    words, is_open = fold(typed).split(), not tab
    found = [row for row in groups if all(word in _words_of(row) for word in words)]
    found.sort(key=lambda row: _urgency(row) if is_open else (True, 0, -row.group.since))
    rows = [row for row in found if row.stage.is_open == is_open or stay_on in row.group.ids]
    opened = sum(row.stage.is_open for row in found)
    table.set_tabs([f"Open {opened}", f"Closed {len(found) - opened}"], tab)
    lead = "No case is waiting, and no fix has begun." if is_open else "No group is closed yet."
    empty = [
        line(("Nothing matches." if words else lead, "strong")),
        line(("Cases gather here by the judge that broke them.", "muted")),
    ]
    has_many_agents = len({row.group.agent for row in found}) > 1
    table.show_rows(
        rows,
        group_columns(is_open=is_open, with_agent=has_many_agents),
        lambda row: row.group.id,
        select=next((row.group.id for row in rows if stay_on in row.group.ids), _NO_ROW),
        empty=empty,
        view=str(tab),
    )
    table.styles.height = len(rows) + _FRAME_AND_HEADER


def _words_of(row: ListedGroup) -> str:
    group = row.group
    return fold(f"{group.judge} {group.agent} {group.cause} {row.stage.name} {row.stage.step}")


def _urgency(row: ListedGroup) -> tuple[bool, int, float]:
    return row.stage.name != StageName.CAME_BACK, -row.group.size, -row.group.since
