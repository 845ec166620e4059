"""Reading the cached lists of calls: one for each environment and agent, and the last search."""

import itertools

from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import CallFilter, CallList, Scan, is_before
from pinecall_tui.store import call_facts, documents
from pinecall_tui.store.files import Store

SEARCH = "search"


def key_of(wanted: CallFilter) -> str:
    return SEARCH if wanted.is_search else f"{wanted.env}/{wanted.agent or ''}"


def cached_list(store: Store, wanted: CallFilter) -> CallList | None:
    cached = documents.document(store, documents.CALL_LIST, key_of(wanted))
    if not cached or CallFilter(**cached["filter"]) != wanted:
        return None
    rows = [CallRow.from_wire(wire, wanted.env) for wire in cached["calls"]]
    if scan := cached.get("scan"):
        return CallList(rows, None, scan["has_more"], Scan(**scan))
    return CallList(rows, cached["total"], cached["next"] is not None)


def nearest_list(store: Store, wanted: CallFilter) -> tuple[CallList, float | None] | None:
    """That list, or else what a wider one has of it; and when it was read."""
    for source in (wanted, CallFilter(wanted.env, wanted.agent), CallFilter(wanted.env)):
        if cached := cached_list(store, source):
            if source != wanted:
                cached = _part_of(store, cached, wanted)
            return cached, store.fetched_at(documents.CALL_LIST, key_of(source))
    return None


def _part_of(store: Store, wider: CallList, wanted: CallFilter) -> CallList:
    rows = list(filter(wanted.takes, wider.rows))
    if not (wanted.is_scan and wider.rows):
        return CallList(rows, has_more=wider.has_more)
    facts, last = call_facts.facts_of(store, rows), wider.rows[-1]
    answers = [wanted.passes(row, facts[row.id]) for row in rows]
    has_more = wider.has_more and not is_before(last, wanted.since)
    scan = Scan(last.id, last.started_at, unchecked=answers.count(None), has_more=has_more)
    return CallList(list(itertools.compress(rows, answers)), None, has_more, scan)


def cached_filters(store: Store) -> list[CallFilter]:
    """Of the lists that are cheap to read again, which a scan is not."""
    cached = documents.documents(store, documents.CALL_LIST).values()
    return [CallFilter(**document["filter"]) for document in cached if not document.get("scan")]


def scanned_calls(store: Store) -> dict[str, str]:
    """The calls that the last scan found, each with its environment."""
    cached = documents.document(store, documents.CALL_LIST, SEARCH) or {}
    rows = cached["calls"] if cached.get("scan") else ()
    return {row["call"]: cached["filter"]["env"] for row in rows}
