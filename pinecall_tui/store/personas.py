"""Reading cached personas and simulations. `store.fetched_at(PERSONAS, agent)` is their age."""

from dataclasses import replace

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.personas import PastSimulation, Persona, own_first
from pinecall_tui.store.calls import outcome_by_log
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

PERSONAS = "personas"
SIMULATIONS = "simulations"


def simulations_key(agent: str, env: str) -> str:
    return f"{agent}/{env}"


def cached_personas(store: Store, agent: str) -> list[Persona]:
    """The agent's own, then the library's. Empty when they were never read."""
    return own_first(document(store, PERSONAS, agent) or ())


def cached_simulations(store: Store, agent: str, env: str) -> list[PastSimulation]:
    """Newest first."""
    rows = document(store, SIMULATIONS, simulations_key(agent, env)) or ()
    return [PastSimulation.from_wire(row) for row in rows]


def by_log(store: Store, past: PastSimulation) -> PastSimulation:
    """With the outcome that its log shows, if its judges passed it and the log is cached."""
    outcome = outcome_by_log(store, past.call) if past.outcome == Outcome.UNREAD else None
    return replace(past, outcome=outcome) if outcome else past
