"""Lists of calls into the cache, and erased calls out of it."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from pinecall_tui.core.errors import Refused
from pinecall_tui.gateway import calls
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.calls.call_lists import CallFilter, CallList, Scan, is_before
from pinecall_tui.store import call_lists, documents, erasure, quoted_calls, tombstones, writes
from pinecall_tui.sync.call_scans import scan_newer, scan_older
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import is_lasting

PAGE = 100
MOST_CACHED = 2000
RECHECKED_A_PASS = 20
# What reading a page costs the gateway, in questions about one call.
_ASKS_A_PAGE = 10
_LAST_RECHECKED = "last rechecked call"


def read_pages(
    gateway: Gateway, wanted: CallFilter, before: str | None = None, size: int = PAGE
) -> Iterator[CallList]:
    """The list so far, longer each time. A page that ends on an erased call is stepped past."""
    gateway, so_far = gateway.in_env(wanted.env), CallList()
    while True:
        after = so_far.rows[-1].id if so_far.rows else before
        page = _read_page(gateway, wanted, after, size)
        if so_far.rows and after and not page.rows and not calls.exists(gateway, after):
            so_far = replace(so_far, rows=so_far.rows[:-1])
            continue
        so_far = CallList(so_far.rows + page.rows, page.total, bool(page.next))
        yield so_far
        if not so_far.has_more:
            return


def _read_page(
    gateway: Gateway, wanted: CallFilter, before: str | None, size: int
) -> calls.CallPage:
    narrowed = {"agent": wanted.agent, "channel": wanted.channel, "q": wanted.words}
    return calls.list_calls(gateway, limit=size, before=before, **narrowed)


def pull_newest(context: SyncContext, wanted: CallFilter, depth: int = 1) -> bool:
    """Read the top of the list again, at least `depth` rows of it."""
    if wanted.is_scan:
        return _pull_newest_matches(context, wanted)
    pages = read_pages(context.gateway, wanted, size=PAGE)
    top = next(page for page in pages if len(page.rows) >= depth or not page.has_more)
    return record_newest(context, wanted, top)


def _pull_newest_matches(context: SyncContext, wanted: CallFilter) -> bool:
    cached = call_lists.cached_list(context.store, wanted) or CallList()
    found = scan_newer(context, wanted, cached, reads_logs=context.config.prefetch_calls)
    kept, edge = {row.id for row in found.rows}, (found.scan or Scan()).last_started_at
    gone = [row for row in cached.rows if row.id not in kept and not is_before(row, edge)]
    erased = _erased_among(context, [(row.id, row.env) for row in gone])
    return _save(context, wanted, found) | _forget(context, erased)


def record_newest(context: SyncContext, wanted: CallFilter, top: CallList) -> bool:
    """The older cached rows stay, if they join on. One that vanished may be erased."""
    cached = call_lists.cached_list(context.store, wanted) or CallList()
    fresh = {row.id for row in top.rows}
    absent = [row for row in cached.rows if row.id not in fresh]
    edge = top.rows[-1].started_at if top.has_more and top.rows else -1.0
    older = [row for row in absent if row.started_at <= edge]
    if older and len(absent) < len(cached.rows):
        top = CallList((top.rows + older)[:MOST_CACHED], top.total, True)
        top = replace(top, has_more=cached.has_more or len(top.rows) == MOST_CACHED)
    vanished = [(row.id, row.env) for row in absent if row.started_at > edge]
    erased = _erased_among(context, vanished)
    return _save(context, wanted, top) | _forget(context, erased)


def pull_older(context: SyncContext, wanted: CallFilter) -> bool:
    """One more page. The gateway answers an erased `before` as it does the end of the list."""
    gateway = context.gateway.in_env(wanted.env)
    cached = call_lists.cached_list(context.store, wanted)
    if cached is None or not cached.has_more or len(cached.rows) >= MOST_CACHED:
        return False
    if wanted.is_scan:
        found = scan_older(context, wanted, cached, reads_logs=context.config.prefetch_calls)
        dropped = {row.id for row in cached.rows} - {row.id for row in found.rows}
        return _save(context, wanted, found) | _forget(context, sorted(dropped))
    rows, erased = list(cached.rows), []
    while True:
        page = _read_page(gateway, wanted, rows[-1].id if rows else None, PAGE)
        if page.rows or not rows or calls.exists(gateway, rows[-1].id):
            break
        erased.append(rows.pop().id)
    longer = CallList(rows + page.rows, page.total, bool(page.next))
    return _save(context, wanted, longer) | _forget(context, erased)


def recheck_calls(context: SyncContext, most_asked: int | None = RECHECKED_A_PASS) -> bool:
    """Nothing announces an erasure. Read the cached lists again, then look for every other call
    that we have words of: in longer lists, and at last one by one, `most_asked` of them in turn."""
    has_changed, listed = False, set[str]()
    for wanted in call_lists.cached_filters(context.store):
        if wanted.env in context.identity.environments:
            depth = len((call_lists.cached_list(context.store, wanted) or CallList()).rows)
            try:
                has_changed |= pull_newest(context, wanted, depth)
            except Refused as refusal:
                if not is_lasting(refusal):
                    raise
                continue
            cached = call_lists.cached_list(context.store, wanted) or CallList()
            listed |= {row.id for row in cached.rows}
    quoted, unsure = quoted_calls.without_case(context.store), list[tuple[str, str]]()
    for env in context.identity.environments:
        sought = {call for call, place in quoted.items() if place == env} - listed
        unsure += [(call, env) for call in _unlisted(context, env, sought)]
    last = documents.document(context.store, _LAST_RECHECKED) or ""
    if turn := sorted(unsure, key=lambda pair: (pair[0] <= last, pair))[:most_asked]:
        has_changed |= _forget(context, _erased_among(context, turn))
        if len(unsure) > len(turn):
            writes.save_document(context.store, _LAST_RECHECKED, "", turn[-1][0])
    return has_changed


def _unlisted(context: SyncContext, env: str, sought: set[str]) -> set[str]:
    """One page answers for 200 calls, so pages are read while that is cheaper than asking."""
    pages = read_pages(context.gateway, CallFilter(env), size=calls.MOST_A_PAGE)
    read = 0
    try:
        while len(sought) > RECHECKED_A_PASS + read * _ASKS_A_PAGE and (page := next(pages, None)):
            sought, read = sought - {row.id for row in page.rows}, read + 1
    except Refused as refusal:
        if not is_lasting(refusal):
            raise
    return sought


def _erased_among(context: SyncContext, asked: list[tuple[str, str]]) -> list[str]:
    return [call for call, env in asked if _is_erased(context.gateway.in_env(env), call)]


def _is_erased(gateway: Gateway, call: str) -> bool:
    try:
        return not calls.exists(gateway, call)
    except Refused as refusal:
        # One call that this key may no longer read says nothing of the others.
        if not is_lasting(refusal):
            raise
        return False


def _save(context: SyncContext, wanted: CallFilter, listed: CallList) -> bool:
    # The gateway goes on listing a chat that said an erased call's lines again.
    gone = tombstones.among(context.store, tombstones.CALL, (row.id for row in listed.rows))
    listed = replace(listed, rows=[row for row in listed.rows if row.id not in gone])
    document = {
        "filter": asdict(wanted),
        **listed.wire,
        "scan": listed.scan and asdict(listed.scan),
    }
    return writes.save_document(
        context.store, documents.CALL_LIST, call_lists.key_of(wanted), document
    )


def _forget(context: SyncContext, erased: list[str]) -> bool:
    if erased:
        erasure.erase_calls(context.store, erased)
        erasure.unlist_calls(context.store, erased)
    return bool(erased)
