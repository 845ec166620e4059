"""An agent's nightly, and the last stored run that played it."""

from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.today.findings import Nightly
from pinecall_tui.models.today.report import last_nightly
from pinecall_tui.store import runs
from pinecall_tui.store.files import Store
from pinecall_tui.store.schema.conditions import IN_NIGHTLY

_RUNS_SEARCHED = 20
_NAMES = f"select name from cases indexed by cases_in_nightly where agent = ? and {IN_NIGHTLY}"


def nightly_names(store: Store, agent: str) -> set[str]:
    return {name for (name,) in store.cache.rows(_NAMES, [agent])}


def cached_nightly(store: Store, agent: str) -> Nightly | None:
    """None for an agent with no approved case."""
    if not (names := nightly_names(store, agent)):
        return None
    recent = runs.list_summaries(store, SANDBOX, agent, limit=_RUNS_SEARCHED, only_tests=True)
    return last_nightly(agent, names, recent)
