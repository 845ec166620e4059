"""Reading what Today has cached. `store.fetched_at(TODAY, env)` is its age."""

from typing import TYPE_CHECKING, NamedTuple

from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.today.headline import Headline
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store
from pinecall_tui.store.series import series_key

if TYPE_CHECKING:
    from pinecall_tui.models.wire.today import AgentWeek

TODAY = "today"
AGENT_WEEK = "agent's week"
HEADLINE = "today's headline"


class Agents(NamedTuple):
    read: list[str]
    # Those whose metrics the gateway refused to this key.
    refused: list[str]


def cached_agents(store: Store, env: str) -> Agents | None:
    """None until Today has been read whole once."""
    cached = document(store, TODAY, env)
    return cached and Agents(**cached)


def cached_week(store: Store, env: str, agent: str) -> "AgentWeek | None":
    week: AgentWeek | None = document(store, AGENT_WEEK, series_key(env, agent))
    return week


def cached_headline(store: Store) -> Headline | None:
    cached = document(store, HEADLINE)
    return cached and Headline.from_json(cached)


def count_waiting_since(store: Store, since: float | None, agent: str | None) -> int:
    """A case's `seq` is the microsecond of its birth."""
    sql = "select count(*) from cases where status = ?1 and seq > ?2 and (?3 is null or agent = ?3)"
    return int(store.cache.value(sql, [PENDING, int((since or 0) * 1_000_000), agent]) or 0)
