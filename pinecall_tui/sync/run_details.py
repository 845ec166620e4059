"""What is read of a run only once somebody looks at it."""

from dataclasses import replace

from pinecall_tui.store.run_writes import save_run
from pinecall_tui.store.runs import run_by_id
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.runs import with_calls_read

# A few at a time, so that sync's other reads get their turn.
_CALLS_A_TURN = 8


def pull_some_latencies(context: SyncContext, run_id: str) -> bool:
    """False once there are no more to read."""
    if (run := run_by_id(context.store, run_id)) is None:
        return False
    read = with_calls_read(context, run, most=_CALLS_A_TURN)
    # The run may have moved on while its calls were read.
    now = run_by_id(context.store, run_id) or run
    return read is not run and save_run(context.store, replace(now, latencies=read.latencies))
