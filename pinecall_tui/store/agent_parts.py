"""Reading an agent's tools and judges, as they were when it last ran."""

from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store
from pinecall_tui.store.judges import cached_judges

DECLARATION = "declaration"


def declaration_key(agent: str, env: str) -> str:
    return f"{env}/{agent}"


def cached_parts(store: Store, agent: str, env: str) -> AgentParts | None:
    declared = document(store, DECLARATION, declaration_key(agent, env))
    return declared and AgentParts.of(agent, declared, cached_judges(store, agent))
