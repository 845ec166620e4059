"""The list of cases and its cursor, kept so that a sync never changes what the next key hits."""

import time
from array import array

from pinecall_tui.actions.cases.inbox import InboxView, contains, index_of, with_seq
from pinecall_tui.models.cases import Case
from pinecall_tui.models.query import Query
from pinecall_tui.store.inbox import Seqs

# A row that has been in view for less than this has not been read yet.
READING_TIME_S = 1.0


class CaseCursor:
    def __init__(self, inbox: InboxView) -> None:
        self._inbox = inbox
        self.seqs: Seqs = array("q")
        self.index = 0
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
        selected, seqs = self.seq, self._inbox.seqs(status, query)
        if selected is None or self.seen is None:
            self._select(seqs, 0)
            self._filled_at = time.monotonic() if seqs else self._filled_at
            return
        self.seqs = seqs if contains(seqs, selected) else with_seq(seqs, selected)
        self.index = index_of(self.seqs, selected)
        now = self._inbox.case_in(self.seqs, self.index)
        self.is_stale = now is None or now.status != self.seen.status
        if not self.is_stale:
            self.seen = now

    def select(self, status: str, query: Query, near: int | None = None) -> None:
        """After the user's own action: that case, else the next one down, else the first."""
        seqs = self._inbox.seqs(status, query)
        self._select(seqs, 0 if near is None else index_of(seqs, near))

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
