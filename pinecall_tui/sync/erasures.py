"""Noticing what the gateway has erased, and seeing that it has left our files."""

import time
from contextlib import closing, suppress

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.store import inbox, runs, untracked_files, written_files
from pinecall_tui.store.files import Store
from pinecall_tui.store.stranded import stores_of_earlier_tokens
from pinecall_tui.sync.calls import RECHECKED_A_PASS, recheck_calls
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.whole_list import pull_whole_list


def pull_erasures(context: SyncContext, most_asked: int | None = RECHECKED_A_PASS) -> bool:
    store = context.store
    if context.folder:
        untracked_files.take_in(store, context.folder)
    try:
        for earlier in stores_of_earlier_tokens(context.credentials.url, context.identity):
            # A damaged store is reported to whoever opens it as their own.
            with suppress(StoreProblem), closing(earlier):
                _erase_in_earlier_store(context, earlier, most_asked)
        return recheck_calls(context, most_asked)
    finally:
        written_files.remove_erased(store)
        # A row that was replaced lives on in the log, for as long as an app is open.
        store.cache.empty_log()
        store.state.empty_log()


def _erase_in_earlier_store(context: SyncContext, earlier: Store, most_asked: int | None) -> None:
    earlier.prepare()
    known = inbox.ids_with_status(earlier) | runs.played_cases(earlier, time.time()).keys()
    theirs = context._replace(store=earlier)
    # The whole list is large, so it is read only when our own cache lacks one of their cases.
    if known - inbox.ids_with_status(context.store):
        pull_whole_list(theirs)
    recheck_calls(theirs, most_asked)
    written_files.remove_erased(earlier)


def check_files_removed(context: SyncContext) -> None:
    if faults := written_files.remove_erased(context.store):
        raise StoreProblem(" ".join(faults))
