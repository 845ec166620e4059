"""Reading an agent's cached settings. `store.fetched_at(SETTINGS, agent)` is their age."""

from pinecall_tui.core.text import Json
from pinecall_tui.models.settings.pipeline import Models
from pinecall_tui.models.settings.versions import Canary, Settings, Version
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

SETTINGS = "settings"
HISTORY = "settings history"
MODELS = "models"
_CANARIES = "canaries"


def history_key(agent: str, corner: str) -> str:
    return f"{agent}/{corner}"


def settings_document(settings: Settings) -> Json:
    """One document, so that no reader sees a version without its canary."""
    canaries = {name: canary and canary.to_json() for name, canary in settings.canaries.items()}
    return {**settings.wire, _CANARIES: canaries}


def cached_settings(store: Store, agent: str) -> Settings | None:
    """The sandbox's view, with all three corners. None when they were never read."""
    if (cached := document(store, SETTINGS, agent)) is None:
        return None
    wire = cached.copy()
    canaries = wire.pop(_CANARIES, {}).items()
    return Settings.from_wire(wire, {name: row and Canary.from_json(row) for name, row in canaries})


def cached_models(store: Store, agent: str, env: str) -> Models:
    """Empty when they were never read."""
    return Models(**(document(store, MODELS, agent) or {}).get(env, {}))


def cached_history(store: Store, agent: str, corner: str) -> list[Version]:
    """Newest first. Empty for a corner that has no versions, or was never read."""
    rows = document(store, HISTORY, history_key(agent, corner)) or ()
    return [Version.from_wire(row) for row in rows]
