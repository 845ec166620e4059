"""Broken calls that have no case: they came while the inbox was full, or were too long for one."""

from functools import partial

from pinecall_tui.core.errors import GatewayProblem, Refused
from pinecall_tui.core.text import Json
from pinecall_tui.gateway import calls
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import CallFilter
from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.cases.long_calls import MAX_TURNS, cut_of
from pinecall_tui.store import documents, erasure, inbox, writes
from pinecall_tui.sync.calls import MOST_CACHED, read_pages
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import each_unless_refused, is_lasting, stops_every_request

# By environment: how far the calls were searched for long ones, and those found to be short.
_SEARCHED = "searched for long calls"


def pull_not_kept(context: SyncContext) -> bool:
    """Find them, and drop the ones since erased or kept."""
    return each_unless_refused(
        partial(_pull_environment, context, env) for env in context.identity.environments
    )


def _pull_environment(context: SyncContext, env: str) -> bool:
    store, gateway = context.store, context.gateway.in_env(env)
    known = documents.document(store, documents.NOT_KEPT, env) or []
    rows = {row["call"]: row for row in known}
    long_calls, searched = _too_long(context, env, set(rows))
    found = {row.id: row.wire for row in [*_at_the_cap(context, gateway), *long_calls]}
    rows |= found
    unkept = inbox.without_case(store, rows)
    erased = [call for call in unkept if call not in found and not calls.exists(gateway, call)]
    listed = [rows[call] for call in unkept if call not in erased][-calls.MOST_A_PAGE :]
    has_changed = bool(known or listed) and writes.save_document(
        store, documents.NOT_KEPT, env, listed
    )
    if searched:
        writes.save_document(store, _SEARCHED, env, searched)
    # The rows themselves quote the call, whether or not its log was read.
    if erased and not erasure.erase_calls(store, erased):
        store.cache.empty_log()
    return has_changed


def _at_the_cap(context: SyncContext, gateway: Gateway) -> list[CallRow]:
    cap, rows = documents.waiting_cap(context.store), list[CallRow]()
    for (status, agent), number in sorted(inbox.tallies(context.store).items()):
        if status == PENDING and number >= cap:
            try:
                rows += calls.list_calls(gateway, agent=agent).rows
            except Refused as refusal:
                if not is_lasting(refusal):
                    raise
    return [row for row in rows if row.has_broken]


def _too_long(context: SyncContext, env: str, known: set[str]) -> tuple[list[CallRow], Json]:
    """And how far the search came. Only its log tells one from a call whose case was deleted."""
    store = context.store
    if store.fetched_at(documents.WHOLE_LIST) is None:
        return [], {}  # any call's case may be still to come
    searched = documents.document(store, _SEARCHED, env) or {}
    rows = _calls_since(context, env, searched.get("since"))
    suspects = {
        row.id: row
        for row in rows
        if row.has_broken and row.wire.get("last_seq", MAX_TURNS + 1) > MAX_TURNS
    }
    found, short, unsure = list[CallRow](), list[str](), [row for row in rows if row.is_live]
    for call in inbox.without_case(store, suspects):
        is_long = call not in searched.get("short", ()) and (
            call in known or _is_long(context, suspects[call])
        )
        if is_long is None:
            unsure.append(suspects[call])
        elif is_long:
            found.append(suspects[call])
        else:
            short.append(call)
    since = min((row.started_at for row in [*rows[:1], *unsure]), default=None)
    return found, {"since": since, "short": short}


def _calls_since(context: SyncContext, env: str, since: float | None) -> list[CallRow]:
    """The newest page at least."""
    for page in read_pages(context.gateway, CallFilter(env), size=calls.MOST_A_PAGE):
        rows = page.rows
        if since is None or not rows or rows[-1].started_at <= since or len(rows) >= MOST_CACHED:
            break
    return rows


def _is_long(context: SyncContext, row: CallRow) -> bool | None:
    """None when its log cannot be read just now. One that may not be read unasked is listed."""
    if not context.config.prefetch_calls:
        return True
    try:
        return cut_of(calls.read_call(context.gateway.in_env(row.env), row.id)) is not None
    except GatewayProblem as problem:
        if stops_every_request(problem):
            raise
        return False if isinstance(problem, Refused) and is_lasting(problem) else None
