"""An agent's nightly, and the last stored run that played it."""

from pinecall_tui.models.cases.case import APPROVED
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.today.findings import Nightly
from pinecall_tui.models.today.report import last_nightly
from pinecall_tui.store import runs
from pinecall_tui.store.files import Store

_RUNS_SEARCHED = 20
# One that is kept in the repository is played under the same name.
_NAMES = """select name from cases where agent = ? and status = ? and json_valid(body)
    and not coalesce(json_extract(body, '$.held_out'), 0)"""


def nightly_names(store: Store, agent: str) -> set[str]:
    return {name for (name,) in store.cache.rows(_NAMES, [agent, APPROVED])}


def cached_nightly(store: Store, agent: str) -> Nightly | None:
    """None for an agent with no approved case."""
    if not (names := nightly_names(store, agent)):
        return None
    recent = runs.list_summaries(store, SANDBOX, agent, limit=_RUNS_SEARCHED, only_tests=True)
    return last_nightly(agent, names, recent)
