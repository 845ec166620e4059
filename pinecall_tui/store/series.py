"""Reading the metrics by day from the cache."""

from pinecall_tui.models.wire.insights import Day
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

SERIES = "series"


def series_key(env: str, agent: str | None) -> str:
    return f"{env}/{agent or ''}"


def cached_days(store: Store, env: str, agent: str | None) -> list[Day]:
    """Oldest first; of all agents when none is named. Empty when they were never read."""
    return document(store, SERIES, series_key(env, agent)) or []
