"""Reading the gateway's replies that are cached whole, each under a kind and a key."""

from typing import Any

from pinecall_tui.models.cases.case import DEFAULT_CAP
from pinecall_tui.store.files import Store

# Kinds that sync keeps by itself.
CAP = "cap"
MEMBERS = "members"
AGENTS = "agents"
NOT_KEPT = "not-kept"
CALL_LIST = "call list"
# When a case or a call left, by its id: a reply that was asked for earlier may not bring it back.
ERASED = "erased"

# Names for `Store.fetched_at`.
WAITING_LIST = "waiting cases"
WHOLE_LIST = "all cases"


def document(store: Store, kind: str, key: str = "") -> Any:
    """None when it was never read. `store.fetched_at(kind, key)` is its age."""
    body = store.cache.value("select body from documents where kind = ? and key = ?", [kind, key])
    return store.cache.parsed(body)


def has_document(store: Store, kind: str, key: str) -> bool:
    return bool(store.cache.rows("select 1 from documents where kind = ? and key = ?", [kind, key]))


def documents(store: Store, kind: str) -> dict[str, Any]:
    rows = store.cache.rows("select key, body from documents where kind = ? order by key", [kind])
    return {key: value for key, body in rows if (value := store.cache.parsed(body)) is not None}


def waiting_cap(store: Store) -> int:
    """How many cases may wait for each agent before the gateway stops keeping them."""
    return int(document(store, CAP) or DEFAULT_CAP)
