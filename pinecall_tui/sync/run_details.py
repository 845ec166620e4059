"""What is read of a run after it is listed: its calls' logs."""

from collections.abc import Iterable

from pinecall_tui.store.run_writes import save_summaries
from pinecall_tui.store.runs import list_summaries, run_by_id
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.runs import pull_listed_evidence, with_unread_calls

# A few at a time, so that sync's other reads get their turn.
_CALLS_A_TURN = 8


def pull_some_logs(context: SyncContext, run_ids: Iterable[str]) -> bool:
    """False once there are no more to read."""
    runs = filter(None, (run_by_id(context.store, run_id) for run_id in run_ids))
    return pull_listed_evidence(context, runs, _CALLS_A_TURN)


def pull_newest_logs(context: SyncContext, env: str) -> bool:
    has_changed = context.config.prefetch_calls and pull_listed_evidence(
        context, with_unread_calls(context.store, list_summaries(context.store, env))
    )
    save_summaries(context.store, env)
    return has_changed
