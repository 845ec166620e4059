"""Reading an agent's cached settings. `store.fetched_at(SETTINGS, agent)` is their age."""

from pinecall_tui.models.settings import Settings, Version
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

SETTINGS = "settings"
HISTORY = "settings history"


def history_key(agent: str, corner: str) -> str:
    return f"{agent}/{corner}"


def cached_settings(store: Store, agent: str) -> Settings | None:
    """The sandbox's view, with all three corners. None when they were never read."""
    wire = document(store, SETTINGS, agent)
    return None if wire is None else Settings.from_wire(wire)


def cached_history(store: Store, agent: str, corner: str) -> list[Version]:
    """Newest first. Empty for a corner that has no versions, or was never read."""
    rows = document(store, HISTORY, history_key(agent, corner)) or ()
    return [Version.from_wire(row) for row in rows]
