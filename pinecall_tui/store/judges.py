"""Reading cached judges. An agent of None is the org."""

from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

# `store.fetched_at(JUDGES, agent or "")` is their age.
JUDGES = "judges"


def cached_judges(store: Store, agent: str | None) -> list[Judge]:
    """The library's, the org's, then the agent's. Empty when they were never read."""
    return [Judge.from_wire(wire) for wire in document(store, JUDGES, agent or "") or ()]
