"""What the list of calls asks sync for: its top, its older pages, and what its rows lack."""

from functools import partial

from pinecall_tui import sync
from pinecall_tui.core.errors import KeyRefused, Refused
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import JUDGES, VERSION, CallFacts, CallFilter, CallList
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.sync.context import SyncContext

_LIST, _OLDER, _FACTS = "the list of calls", "older calls", "the listed calls' facts"
_REFRESH_S = 10.0
# The call under the cursor is read on the same thread, and should not wait for more.
_FACTS_AT_ONCE = 12


class CallListing:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.is_watching = False
        self.refusal: tuple[CallFilter, str] | None = None
        self._older_than: tuple[CallFilter, str | None] | None = None
        self._facts_asked: list[tuple[str, str]] = []

    def follow(self, wanted: CallFilter | None) -> None:
        if self.is_watching and wanted:
            self._context.keep_fresh(_LIST, partial(self._read_newest, wanted), _REFRESH_S)

    def leave(self) -> None:
        self.is_watching = False
        self._context.with_sync(lambda live: live.drop(_LIST))

    def nudge(self) -> None:
        # The feed runs a moment ahead of the list.
        self._context.with_sync(lambda live: live.nudge(_LIST, after_s=0.3))

    def _read_newest(self, wanted: CallFilter, sync_context: SyncContext) -> bool:
        before, self.refusal = self.refusal, None
        try:
            return sync.calls.pull_newest(sync_context, wanted) or before is not None
        except KeyRefused:
            raise
        except Refused as refusal:
            self.refusal = (wanted, str(refusal))
            return True

    def ask_for_older(self, wanted: CallFilter, cached: CallList) -> None:
        def read(sync_context: SyncContext) -> bool:
            has_changed = sync.calls.pull_older(sync_context, wanted)
            self._older_than = None
            return has_changed

        if self._older_than != (wanted, cached.last_call):
            self._older_than = (wanted, cached.last_call)
            self._context.keep_fresh(_OLDER, read)

    def ask_for_facts(self, in_view: list[tuple[CallRow, CallFacts]]) -> None:
        """A call's judges are in its log, and the gateway records who reads that."""
        reads_logs = self._context.session.config.prefetch_calls
        missing = [
            (row, name)
            for row, facts in in_view
            for name in [VERSION, *[JUDGES] * (reads_logs and row.has_broken)]
            if name not in facts
        ][:_FACTS_AT_ONCE]
        asked = [(row.id, name) for row, name in missing]
        if missing and asked != self._facts_asked:
            self._context.keep_fresh(_FACTS, lambda live: sync.call_scans.pull_facts(live, missing))
        self._facts_asked = asked
