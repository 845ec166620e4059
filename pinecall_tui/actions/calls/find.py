"""Finding calls, and checking one again."""

import time
from collections.abc import Callable

from pinecall_tui import gateway, sync
from pinecall_tui.actions.calls.judging_time import longest_judging_s
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort, cache_call
from pinecall_tui.core.errors import (
    AtLimit,
    KeyRefused,
    Problem,
    Refused,
    Unreachable,
)
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.calls.call_lists import CallFilter, CallList, Scan
from pinecall_tui.models.calls.code_checks import CodeChecks, code_checks_of
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.store.calls import cached_call

STILL_GOING = "The call is still going. Try again when it has ended."
JUDGING_COSTS = (
    "Each judge that asks a model is paid for again, and the new verdicts replace the old."
)


def whose_calls(session: Session) -> str:
    """The gateway lists one corner only."""
    if session.env == PRODUCTION:
        return "production"
    return "the team's sandbox" if session.identity.is_token else "your sandbox corner"


def narrowed(rows: list[CallRow], *, live: bool, broke: bool) -> list[CallRow]:
    return [row for row in rows if (row.is_live or not live) and (row.has_broken or not broke)]


def search_calls(
    session: Session, wanted: CallFilter, before: str | None, limit: int, **only: bool
) -> CallList:
    """Pages until `limit` rows are of the kind asked for, since the gateway cannot tell them."""

    read = next(
        page
        for page in sync.calls.read_pages(
            session.gateway, wanted, before, gateway.calls.MOST_A_PAGE
        )
        if len(narrowed(page.rows, **only)) >= limit
        or len(page.rows) >= max(limit, sync.calls.MOST_CACHED)
        or not page.has_more
    )
    if not read.rows:
        _check_before(session, before)
    if before is None:
        _cache_newest(session, wanted, read)
    return read


def scan_calls(
    session: Session,
    wanted: CallFilter,
    before: str | None,
    limit: int,
    report: Callable[[Scan], object],
    **only: bool,
) -> CallList:
    """Until `limit` calls match, or as many were looked at as one search may."""
    _check_before(session, before)
    found = CallList(has_more=True, scan=Scan(before))
    while found.scan and found.has_more and len(narrowed(found.rows, **only)) < limit:
        if found.scan.looked_at >= wanted.most_scanned:
            break
        report(found.scan)
        found = sync.call_scans.scan_older(session.sync_context, wanted, found, reads_logs=True)
        if found.has_more and found.last_call is None:
            found = CallList(has_more=True, scan=Scan(before))
            _check_before(session, before)
    return found


def _check_before(session: Session, before: str | None) -> None:
    if before and not gateway.calls.exists(session.gateway, before):
        raise Problem(f"--before {before} is erased or mistyped. Name the call listed above it.")


@best_effort
def _cache_newest(session: Session, wanted: CallFilter, read: CallList) -> None:

    sync.calls.record_newest(session.sync_context, wanted, read)


def find_call(session: Session, call_id: str) -> Call:
    """In whichever environment has it, the one in view first."""

    identity = session.identify()
    for env in sorted(identity.environments, key=lambda name: name != session.env):
        try:
            return gateway.calls.read_call(session.gateway.in_env(env), call_id)
        except Refused as refusal:
            if refusal.status != 404:
                raise
    raise Problem(
        f"No call {call_id} can be read in {listed(identity.environments, 'or')}: it is mistyped, "
        f"erased or in a colleague's corner. {identity.barred_from(PRODUCTION) or 'Check its id.'}"
    )


def find_ended_call(session: Session, call_id: str) -> Call:
    if not has_ended(call := find_call(session, call_id)):
        raise Problem(STILL_GOING)
    return call


def cached_or_pulled(session: Session, call_id: str, env: str) -> Call:

    session.store.prepare()
    return cached_call(session.store, call_id) or sync.pull.pull_call(
        session.sync_context, call_id, env
    )


def read_and_cache(session: Session, call_id: str) -> Call:
    asked_at = time.time()
    call = find_call(session, call_id)
    cache_call(session, call, asked_at)
    return call


def has_ended(call: Call) -> bool:
    return call.last("call.ended") is not None or call.last("call.score") is not None


def judge_again(session: Session, call: Call) -> Call:
    """The call with its new score. It is sent once, whatever becomes of the reply."""
    timeout_s = longest_judging_s(session, call)
    try:
        gateway.judging.judge_again(session.gateway.in_env(call.env), call.id, timeout_s)
    except AtLimit:
        raise
    except Unreachable as lost:
        raise Problem(
            f"{lost} It may have been judged all the same: look before paying again."
        ) from None
    return read_and_cache(session, call.id)


def check_call(session: Session, call_id: str, policy: Json) -> CodeChecks:
    call = find_ended_call(session, call_id)
    reply = gateway.judging.check_call(session.gateway.in_env(call.env), call.id, policy)
    return code_checks_of(reply, policy, call)


def source_call(session: Session, case: Case, *, offline: bool) -> Call | None:
    """None for a case that a person wrote; `unreadable` says why any other has no entries."""
    if (call := case.source_call) is None:
        return None
    if offline:
        unread = Call(call, case.source_env, unreadable="The call is not in the cache.")
        return cached_call(session.store, call) or unread

    try:
        return gateway.calls.read_call(session.gateway.in_env(case.source_env), call)
    except KeyRefused:
        raise
    except Refused as refusal:
        elsewhere = "The call is in a colleague's sandbox corner, or has been erased."
        return Call(call, case.source_env, [], elsewhere if refusal.status == 404 else str(refusal))
