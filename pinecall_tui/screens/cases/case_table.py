"""The cases of a tab as the rows of a table. A row is read only when it is drawn."""

from collections.abc import Callable, Sequence
from typing import Any, overload

from pinecall_tui.models.cases.listing import Order
from pinecall_tui.screens.cases.cursor import CaseCursor
from pinecall_tui.screens.cases.replay_column import ReplayColumn
from pinecall_tui.screens.cases.unseen import UnseenCases
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.cases import rows
from pinecall_tui.views.cases.rows import CaseRow
from pinecall_tui.views.columns import RememberingLayout
from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.table import Table

# As many as one read of the store brings.
_MEASURED_ROWS = 48


class CaseTable(Sequence[CaseRow]):
    def __init__(
        self,
        context: AppContext,
        table: Table[Any],
        cursor: CaseCursor,
        repaint: Callable[[], object],
    ) -> None:
        self._inbox, self._table, self._cursor = context.inbox, table, cursor
        self.replays = ReplayColumn(context, repaint)
        self.unseen = UnseenCases(context)
        self._status = ""
        self._layout: RememberingLayout[CaseRow] = RememberingLayout((), ())
        self._measured: object = None

    def show(self, status: str, empty: Sequence[Line]) -> None:
        inbox, self._status = self._inbox, status
        agents = {agent for _, agent in inbox.tallies()}
        with_agent = inbox.session.agent is None and len(agents) > 1
        # Not after each decision: the columns would jump, and every row be drawn again.
        measured = (status, with_agent, bool(self.replays.by_case), inbox.stamp, bool(self))
        if measured != self._measured:
            self._measured = measured
            layout = RememberingLayout(
                rows.case_columns(with_agent=with_agent), self[:_MEASURED_ROWS]
            )
            self._layout = layout.at_least(self._layout)
        self.note_seen()
        self._table.show_sorted(
            self,
            self._layout,
            sort=rows.NEWEST_FIRST,
            cursor=self._cursor.index,
            empty=empty,
            view="cases",
        )

    @property
    def order(self) -> Order:
        """As the user has just sorted the table."""
        return rows.order_of(self._table.sort or rows.NEWEST_FIRST)

    def note_seen(self) -> None:
        if self._cursor.seen and self.unseen.note_seen(self._cursor.seen):
            self._table.forget_row(self._cursor.index)

    def __len__(self) -> int:
        return len(self._cursor.seqs)

    @overload
    def __getitem__(self, index: int) -> CaseRow: ...

    @overload
    def __getitem__(self, index: slice) -> list[CaseRow]: ...

    def __getitem__(self, index: int | slice) -> CaseRow | list[CaseRow]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        cursor = self._cursor
        if (case := self._inbox.case_in(cursor.seqs, index)) is None:
            return rows.GONE
        mark: Span = rows.NO_MARK
        if cursor.seqs[index] in cursor.marked:
            mark = rows.MARKED
        elif decision := self._inbox.decision_on(case.id):
            mark = rows.UNSENT if decision.is_unsent else rows.NOT_APPLIED
        elif case in self.unseen:
            mark = rows.UNSEEN
        return rows.case_row(case, (mark, *self.replays.marks(case)), in_tab=self._status)
