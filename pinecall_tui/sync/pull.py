"""From the gateway to the cache. Each step says whether it changed anything."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from pinecall_tui.core.errors import AtLimit, GatewayProblem, KeyRefused, Refused, retry_after_of
from pinecall_tui.gateway import accounts, calls, cases
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import PENDING, Case, Group
from pinecall_tui.store import calls as stored_calls
from pinecall_tui.store import documents, erasure, inbox, redaction, runs, writes
from pinecall_tui.sync.context import SyncContext

# Past this size a group is no cheaper to read than the whole list.
_LARGE_GROUP = 500
NOT_YOURS = "The call is in a colleague's sandbox corner, or has been erased."
ERASED = redaction.ERASED_CALL


@dataclass(frozen=True)
class Polled:
    has_changed: bool
    # A case left the waiting list, and only the whole list can say where it went.
    needs_whole_list: bool
    # The reply and the cache's stamp, when the two were found to agree.
    settled: tuple[bytes, object] | None = None


def pull_waiting(context: SyncContext, last: Polled | None = None) -> Polled:
    """With this thread's last poll, one that finds nothing new costs little but its request."""
    asked_at, stamp = time.time(), context.store.cache.stamp()
    known = last.settled[0] if last and last.settled and last.settled[1] == stamp else None
    body, waiting = cases.poll_waiting(context.gateway, known)
    if waiting is None:
        return Polled(False, False, (body, stamp))
    has_changed = writes.save_cases(context.store, waiting.cases, asked_at)
    if documents.document(context.store, documents.CAP) != waiting.cap:
        has_changed |= writes.save_document(context.store, documents.CAP, "", waiting.cap)
    left = inbox.ids_with_status(context.store, PENDING) - {case.id for case in waiting.cases}
    groups = {case.group for case_id in left if (case := inbox.case_by_id(context.store, case_id))}
    small = {group_id for group_id in groups if group_id and not _is_large(context, group_id)}
    unread = groups - small
    for group_id in small:
        try:
            has_changed |= pull_group(context, group_id)
        except GatewayProblem as problem:
            if stops_every_request(problem):
                raise
            # A member sees every agent's cases in the lists, but only their own agents' groups.
            unread.add(group_id)
    return Polled(has_changed, bool(unread), None if has_changed or left else (body, stamp))


def _is_large(context: SyncContext, group_id: str) -> bool:
    group = inbox.group_by_id(context.store, group_id)
    return group is not None and group.size > _LARGE_GROUP


def pull_group(context: SyncContext, group_id: str) -> bool:
    """A case that its group no longer has was forgotten or erased."""
    asked_at = time.time()
    try:
        group, members = cases.read_group(context.gateway, group_id)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        group, members = None, []
    gone = {case.id for case in inbox.cases_of_group(context.store, group_id)}
    gone -= {case.id for case in members}
    has_changed = writes.save_cases(context.store, members, asked_at)
    has_changed |= writes.save_groups(
        context.store, [group] if group else [], asked_at, is_all=False
    )
    return erase_cases(context, gone, asked_at) or has_changed


def erase_cases(context: SyncContext, ids: set[str], asked_at: float) -> bool:
    if ids:
        erasure.erase_cases(context.store, ids, asked_at)
    return bool(ids)


def pull_groups(context: SyncContext) -> bool:
    asked_at = time.time()
    return writes.save_groups(
        context.store, cases.list_groups(context.gateway), asked_at, is_all=True
    )


def record_cases(context: SyncContext, replies: Iterable[Case]) -> None:
    """Keep what a write answered, so that the screens need not wait for the next poll."""
    context.store.prepare()
    writes.save_cases(context.store, list(replies), time.time())


def record_group(context: SyncContext, reply: Group) -> None:
    context.store.prepare()
    writes.save_groups(context.store, [reply], time.time(), is_all=False)


def pull_call(context: SyncContext, call_id: str, env: str) -> Call:
    """The call, or the reason why this key cannot read it. Either is cached."""
    asked_at = time.time()
    why = ERASED if runs.is_erased(context.store, call_id) else context.identity.barred_from(env)
    call = Call(call_id, env, unreadable=why)
    if not call.unreadable:
        try:
            call = calls.read_call(context.gateway.in_env(env), call_id)
        except Refused as refusal:
            if not is_lasting(refusal):
                raise
            call = Call(
                call_id, env, unreadable=NOT_YOURS if refusal.status == 404 else str(refusal)
            )
            # A call that was never readable may be a colleague's, whose run is still ours to read.
            if (
                cached := stored_calls.cached_call(context.store, call_id)
            ) and not cached.unreadable:
                drop = erasure.erase_calls if refusal.status == 404 else erasure.drop_calls
                drop(context.store, [call_id])
    writes.save_call(context.store, call, time.time() if call.unreadable else asked_at)
    return call


def unread_calls(context: SyncContext) -> list[tuple[str, str]]:
    """What is still missing for the inbox to be read offline."""
    if not context.config.prefetch_calls:
        return []
    not_kept = [
        (row["call"], env)
        for env, rows in documents.documents(context.store, documents.NOT_KEPT).items()
        for row in rows
        if not stored_calls.has_call(context.store, row["call"])
    ]
    return stored_calls.unread_waiting_calls(context.store) + not_kept


def pull_directory(context: SyncContext) -> bool:
    """Colleagues' names, where the key may read them, and the agents that are running."""
    steps = [partial(_pull_running_agents, context, env) for env in context.identity.environments]
    if not context.identity.lacks("team"):
        steps.insert(0, partial(_pull_members, context))
    return each_unless_refused(steps)


def _pull_members(context: SyncContext) -> bool:
    names = accounts.member_names(context.gateway)
    return writes.save_document(context.store, documents.MEMBERS, "", names)


def _pull_running_agents(context: SyncContext, env: str) -> bool:
    running = accounts.running_agents(context.gateway.in_env(env))
    # An agent that is not running right now still has its cases and settings.
    known = documents.document(context.store, documents.AGENTS, env) or []
    return writes.save_document(context.store, documents.AGENTS, env, sorted({*known, *running}))


def each_unless_refused(steps: Iterable[Callable[[], bool]]) -> bool:
    """One that is refused does not stop the others."""
    changes = [unless_refused(step) for step in steps]
    return any(changes)


def unless_refused(step: Callable[[], bool]) -> bool:
    """For what is good to have: a role that may not read it goes without."""
    try:
        return step()
    except Refused as refusal:
        if not is_lasting(refusal):
            raise
        return False


def stops_every_request(problem: GatewayProblem) -> bool:
    return isinstance(problem, AtLimit | KeyRefused) or bool(retry_after_of(problem))


def is_lasting(refusal: Refused) -> bool:
    """A limit passes and a key can be replaced, so neither says anything of what was asked for."""
    return not isinstance(refusal, KeyRefused) and refusal.status != 429
