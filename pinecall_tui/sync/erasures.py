"""Noticing what the gateway has erased, and seeing that it has left our files."""

import time
from contextlib import closing, suppress

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.gateway import cases
from pinecall_tui.store import inbox, untracked_files, written_files
from pinecall_tui.store.files import Store
from pinecall_tui.store.other_stores import other_stores, ownership_of
from pinecall_tui.store.shared_erasure import take_erasures
from pinecall_tui.sync import pull
from pinecall_tui.sync.calls import RECHECKED_A_PASS, recheck_calls
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.whole_list import known_cases


def pull_erasures(context: SyncContext, most_asked: int | None = RECHECKED_A_PASS) -> bool:
    store = context.store
    if context.folder:
        untracked_files.take_in(store, context.folder)
    try:
        has_changed = recheck_calls(context, most_asked)
        for other in other_stores(store):
            # A damaged store is reported to whoever opens it as their own.
            with suppress(StoreProblem), closing(other):
                has_changed |= _erase_in_other_store(context, other, most_asked)
        return has_changed
    finally:
        written_files.remove_erased(store)
        # A row that was replaced lives on in the log, for as long as an app is open.
        store.cache.empty_log()
        store.state.empty_log()


def _erase_in_other_store(context: SyncContext, other: Store, most_asked: int | None) -> bool:
    """Nothing may ever sync it again. True when it knew of an erasure that ours did not."""
    ours, asked_at = inbox.ids_with_status(context.store), time.time()
    shares_a_case = not ours.isdisjoint(inbox.ids_with_status(other))
    whose = ownership_of(
        other, context.credentials.url, context.identity, shares_a_case=shares_a_case
    )
    if not (whose and whose.is_same_org):
        return False
    other.prepare()
    # The whole list is large, so it is read only when our own cache lacks one of their cases.
    if unsure := known_cases(other, asked_at) - ours:
        there = cases.all_case_ids(context.gateway)
        pull.erase_cases(context._replace(store=other), unsure - there, asked_at)
    # A call in another person's sandbox corner would look erased to this key.
    if whose.is_own:
        recheck_calls(context._replace(store=other), most_asked)
    take_erasures(other, context.store)
    written_files.remove_erased(other)
    other.cache.empty_log()
    if has_changed := take_erasures(context.store, other):
        pull.pull_groups(context)
    return has_changed


def check_files_removed(context: SyncContext) -> None:
    if faults := written_files.remove_erased(context.store):
        raise StoreProblem(" ".join(faults))
