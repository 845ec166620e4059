"""Which calls have words on this machine. Nothing announces an erasure, so sync asks after them."""

from pinecall_tui.models.memory.forgotten import facts_in
from pinecall_tui.store import call_lists, calls, tombstones, written_files
from pinecall_tui.store.files import Store

_LOGS = "select id, env from calls where unreadable is null"
# A label has no words, but the gateway drops it with its call, and so do we.
_LABELS = "select call, env from labels"
_SPECS = "select call, env from spec_results where call is not null"
# A call with latencies was read once, so it is not a colleague's.
_PLAYS = "select play.key, env from run_parts, json_each(latencies) play where play.value != '{}'"


def without_case(store: Store) -> dict[str, str]:
    """Each with its environment. A call that has a case is known to be there by its case."""
    found: dict[str, str] = dict([*store.state.rows(_PLAYS), *store.state.rows(_SPECS)])
    found |= dict(store.state.rows(_LABELS))
    for written in written_files.tracked(store):
        found |= {call: env for call, env in written.quotes.calls.items() if env}
    for log in calls.calls_with_memory(store):
        # A fact is recalled only in the corner that learned it.
        found |= {fact.taught_by: log.env for fact in facts_in(log) if fact.id and fact.taught_by}
    settled = tombstones.among(store, tombstones.CALL, found)
    found = {call: env for call, env in found.items() if call not in settled}
    found |= dict(store.cache.rows(_LOGS)) | call_lists.scanned_calls(store)
    with_case = {call for (call,) in store.cache.rows("select distinct source_call from cases")}
    return {call: found[call] for call in sorted(found.keys() - with_case)}
