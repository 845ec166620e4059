"""Noticing what the gateway has erased, and seeing that it has left our files."""

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.store import untracked_files, written_files
from pinecall_tui.sync.calls import RECHECKED_A_PASS, recheck_calls
from pinecall_tui.sync.context import SyncContext


def pull_erasures(context: SyncContext, most_asked: int | None = RECHECKED_A_PASS) -> bool:
    store = context.store
    if context.folder:
        untracked_files.take_in(store, context.folder)
    try:
        return recheck_calls(context, most_asked)
    finally:
        written_files.remove_erased(store)
        # A row that was replaced lives on in the log, for as long as an app is open.
        store.cache.empty_log()
        store.state.empty_log()


def check_files_removed(context: SyncContext) -> None:
    if faults := written_files.remove_erased(context.store):
        raise StoreProblem(" ".join(faults))
