"""An agent's nightly, and the last stored run that played it."""

import json
from collections.abc import Iterable

from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.today.findings import Nightly
from pinecall_tui.models.today.report import last_nightly
from pinecall_tui.store import runs
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store
from pinecall_tui.store.schema.conditions import IN_NIGHTLY

_RUNS_SEARCHED = 20
_CASES = f"from cases indexed by cases_in_nightly where agent = ? and {IN_NIGHTLY}"


def nightly_size(store: Store, agent: str) -> int:
    return int(store.cache.value(f"select count(distinct name) {_CASES}", [agent]) or 0)


def in_nightly(store: Store, agent: str, names: Iterable[str]) -> set[str]:
    sql = f"select name {_CASES} and name {IN_LIST}"
    return {name for (name,) in store.cache.rows(sql, [agent, json.dumps(list(names))])}


def cached_nightly(store: Store, agent: str) -> Nightly | None:
    """None for an agent with no approved case."""
    if not (size := nightly_size(store, agent)):
        return None
    recent = runs.list_summaries(store, SANDBOX, agent, limit=_RUNS_SEARCHED, only_tests=True)
    played = {golden for run in recent for golden, _ in run.cells}
    return last_nightly(agent, size, in_nightly(store, agent, played), recent)
