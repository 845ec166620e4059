"""An agent's tools and judges, from the gateway to the store."""

from pinecall_tui.gateway.apps import read_declaration
from pinecall_tui.gateway.judges import list_judges
from pinecall_tui.models.wire.declaration import Declaration
from pinecall_tui.models.wire.judges import JudgeRow
from pinecall_tui.store.agent_parts import DECLARATION, declaration_key
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.judges import record_judges


def pull_parts(context: SyncContext, agent: str, env: str) -> bool:
    """Refused while no process runs the agent, and what was cached then stays."""
    gateway = context.gateway.in_env(env)
    declared = read_declaration(gateway, agent)
    return record_parts(context, agent, env, declared, list_judges(gateway, agent))


def record_parts(
    context: SyncContext, agent: str, env: str, declared: Declaration, judges: list[JudgeRow]
) -> bool:
    # The rest is its prompt and its settings, which may have secrets.
    kept = {"tools": declared.get("tools", []), "events": declared.get("events", {})}
    has_changed = record_judges(context, agent, judges)
    key = declaration_key(agent, env)
    return save_document(context.store, DECLARATION, key, kept) or has_changed
