"""Reading the cached lists of calls: one for each environment and agent, and the last search."""

from pinecall_tui.models.call_lists import CallFilter, CallList
from pinecall_tui.models.calls import CallRow
from pinecall_tui.store import documents
from pinecall_tui.store.files import Store

SEARCH = "search"


def key_of(wanted: CallFilter) -> str:
    return SEARCH if wanted.is_search else f"{wanted.env}/{wanted.agent or ''}"


def cached_list(store: Store, wanted: CallFilter) -> CallList | None:
    cached = documents.document(store, documents.CALL_LIST, key_of(wanted))
    if not cached or CallFilter(**cached["filter"]) != wanted:
        return None
    rows = [CallRow.from_wire(wire, wanted.env) for wire in cached["calls"]]
    return CallList(rows, cached["total"], cached["next"] is not None)


def nearest_list(store: Store, wanted: CallFilter) -> tuple[CallList, float | None] | None:
    """That list, or else what a wider one has of it; and when it was read."""
    for source in (wanted, CallFilter(wanted.env, wanted.agent), CallFilter(wanted.env)):
        if cached := cached_list(store, source):
            if source != wanted:
                cached = CallList(list(filter(wanted.takes, cached.rows)), has_more=cached.has_more)
            return cached, store.fetched_at(documents.CALL_LIST, key_of(source))
    return None


def cached_filters(store: Store) -> list[CallFilter]:
    cached = documents.documents(store, documents.CALL_LIST).values()
    return [CallFilter(**document["filter"]) for document in cached]
