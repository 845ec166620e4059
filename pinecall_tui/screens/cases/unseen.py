"""The waiting cases that the cursor has not been on. A key never waits for the disk."""

import contextlib

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import PENDING, Case
from pinecall_tui.screens.frame.context import AppContext, in_thread
from pinecall_tui.store import seen

_SAVE_AFTER_S = 2.0


class UnseenCases:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._ids: set[str] = set()
        self._seen: set[str] = set()
        self._saved: set[str] = set()
        self._stamp: object = None
        self._is_save_due = False
        context.at_stop(self._leave)

    def __contains__(self, case: Case) -> bool:
        return case.id in self._ids and case.status == PENDING

    def refresh(self) -> None:
        if (stamp := self._context.inbox.stamp) != self._stamp:
            self._stamp, self._ids = stamp, seen.unseen_ids(self._context.store) - self._seen

    def note_seen(self, case: Case) -> bool:
        """Whether it was unseen until now."""
        if case.id not in self._ids:
            return False
        self._ids.remove(case.id)
        self._seen.add(case.id)
        if not self._is_save_due:
            self._is_save_due = True
            self._context.app.set_timer(_SAVE_AFTER_S, self._save_on_thread)
        return True

    def _save_on_thread(self) -> None:
        self._is_save_due, unsaved = False, self._seen - self._saved
        in_thread(self._context.app, lambda: self._save(unsaved), self._saved.update)

    def _save(self, case_ids: set[str]) -> set[str]:
        """Those that were saved. On a full disk the marks come back, which needs no message."""
        with contextlib.suppress(Problem):
            seen.mark_seen(self._context.store, case_ids)
            return case_ids
        return set()

    def _leave(self) -> None:
        if unsaved := self._seen - self._saved:
            self._save(unsaved)
        seen.mark_looked(self._context.store)
