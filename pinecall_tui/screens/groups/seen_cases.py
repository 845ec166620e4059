"""Which of a group's waiting cases the user has had time to see. Only those are decided."""

import time
from collections.abc import Iterable

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import PENDING, Case, Group
from pinecall_tui.screens.cases.cursor import READING_TIME_S


class SeenCases:
    def __init__(self) -> None:
        # The group in view. With None, whatever is shown next counts as seen at once.
        self.group_id: str | None = None
        # Each as first seen, with the moment it came.
        self.waiting: dict[str, tuple[Case, float]] = {}

    def is_of(self, group: Group | None) -> bool:
        return group is not None and self.group_id in group.ids

    def show(self, group: Group | None, cases: Iterable[Case]) -> None:
        is_same = self.is_of(group)
        came_at = time.monotonic() if is_same else -READING_TIME_S
        before = self.waiting if is_same else {}
        self.waiting = {
            case.id: before.get(case.id, (case, came_at))
            for case in cases
            if case.status == PENDING
        }
        self.group_id = group.id if group else None

    def read(self) -> list[Case]:
        """A case that joined a moment ago has not been seen, and keeps waiting."""
        now = time.monotonic()
        read = [case for case, came_at in self.waiting.values() if now - came_at >= READING_TIME_S]
        if not read:
            raise Problem("These cases have only just arrived. Look, then press again.")
        return read
