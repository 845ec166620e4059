"""An agent's personas and past simulations, from the gateway to the store."""

import threading

from pinecall_tui.gateway.personas import list_personas, list_simulations
from pinecall_tui.models.wire.personas import PersonaRow
from pinecall_tui.store import personas as stored
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext

# Or a poll that began before a write could land after it, and bring the old list back.
_ONE_AT_A_TIME = threading.RLock()


def pull_personas(context: SyncContext, agent: str, env: str) -> bool:
    has_changed = pull_simulations(context, agent, env)
    with _ONE_AT_A_TIME:
        return (
            record_personas(context, agent, list_personas(context.gateway.in_env(env), agent))
            or has_changed
        )


def record_personas(context: SyncContext, agent: str, wires: list[PersonaRow]) -> bool:
    with _ONE_AT_A_TIME:
        return save_document(context.store, stored.PERSONAS, agent, wires)


def pull_simulations(context: SyncContext, agent: str, env: str) -> bool:
    """The list is replaced whole, so an erased call's row goes."""
    store, key = context.store, stored.simulations_key(agent, env)
    before = {run.call for run in stored.cached_simulations(store, agent, env)}
    rows = list_simulations(context.gateway.in_env(env), agent)
    has_changed = save_document(store, stored.SIMULATIONS, key, rows)
    if before - {row["call"] for row in rows}:
        store.cache.empty_log()
    return has_changed
