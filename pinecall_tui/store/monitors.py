"""Reading cached monitors. `store.fetched_at(MONITORS, env)` is their age."""

from pinecall_tui.models.monitors import Monitor
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

MONITORS = "monitors"


def cached_monitors(store: Store, env: str, agent: str | None = None) -> list[Monitor]:
    """Oldest first. With an agent: its own, and those of every agent."""
    monitors = map(Monitor.from_wire, document(store, MONITORS, env) or ())
    return [monitor for monitor in monitors if monitor.watches(agent)]
