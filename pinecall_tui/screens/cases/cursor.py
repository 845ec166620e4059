"""The list of cases and its cursor, kept so that a sync never changes what the next key hits."""

import time
from array import array

from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.listing import Order, Seqs
from pinecall_tui.models.query import Query

# A row that has been in view for less than this has not been read yet.
READING_TIME_S = 1.0
# A case and its seq, which together say where it goes in any order.
Place = tuple[int, Case | None]


class CaseCursor:
    def __init__(self, inbox: InboxView) -> None:
        self._inbox = inbox
        self.seqs: Seqs = array("q")
        self.index = 0
        self.order = Order()
        # The case under the cursor as the user saw it. It stays in the list until the cursor
        # leaves, even when a colleague has decided it or it was erased.
        self.seen: Case | None = None
        self.is_stale = False
        self.marked: dict[int, Case] = {}
        self._decided_at = self._filled_at = -READING_TIME_S

    @property
    def seq(self) -> int | None:
        return self.seqs[self.index] if self.seen else None

    @property
    def place(self) -> Place | None:
        return (self.seqs[self.index], self.seen) if self.seen else None

    def place_at(self, index: int) -> Place:
        return self.seqs[index], self._inbox.case_in(self.seqs, index)

    @property
    def targets(self) -> list[Case]:
        """What a decision is about."""
        return list(self.marked.values()) or ([self.seen] if self.seen else [])

    @property
    def is_unread(self) -> bool:
        """The user was deciding key after key, the list ran out, and this one has just come."""
        return (
            self._decided_at < self._filled_at
            and time.monotonic() - self._decided_at < READING_TIME_S
        )

    def follow(self, status: str, query: Query) -> None:
        """Apply what sync has changed, and keep the cursor on its case."""
        selected, cases = self.seq, self._inbox.listed(status, query, self.order)
        if selected is None or self.seen is None:
            self._select(cases.seqs(), 0)
            self._filled_at = time.monotonic() if self.seqs else self._filled_at
            return
        key = self.order.key_of(self.seen)
        cases.add(key, selected)
        self.seqs, self.index = cases.seqs(), cases.index_of(key, selected)
        now = self._inbox.case_in(self.seqs, self.index)
        self.is_stale = now is None or now.status != self.seen.status
        if not self.is_stale:
            self.seen = now

    def select(self, status: str, query: Query, near: Place | None = None) -> None:
        """After the user's own action: that case, else the next one down, else the first."""
        cases = self._inbox.listed(status, query, self.order)
        index = cases.index_of(self.order.key_of(near[1]), near[0]) if near else 0
        self._select(cases.seqs(), index)

    def move(self, index: int) -> None:
        self._select(self.seqs, index)

    def note_decision(self) -> None:
        self._decided_at = time.monotonic()
        self.marked = {}

    def toggle_mark(self) -> None:
        if self.seq is not None and self.seen and not self.marked.pop(self.seq, None):
            self.marked[self.seq] = self.seen

    def _select(self, seqs: Seqs, index: int) -> None:
        self.seqs, self.index = seqs, max(min(index, len(seqs) - 1), 0)
        self.seen = self._inbox.case_in(seqs, self.index) if seqs else None
        self.is_stale = False
