"""The metrics by day, from the gateway to the store."""

from pinecall_tui.gateway.insights import read_days
from pinecall_tui.store.series import SERIES, series_key
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext

# A month of a monitor whose own window is a month.
CACHED_DAYS = 60


def pull_series(context: SyncContext, env: str, agent: str | None) -> bool:
    days = read_days(context.gateway.in_env(env), agent, CACHED_DAYS)
    return save_document(context.store, SERIES, series_key(env, agent), days)
