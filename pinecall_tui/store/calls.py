"""Reading calls from the cache."""

import json

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store


def cached_call(store: Store, call_id: str | None) -> Call | None:
    """None when it was never asked for; `unreadable` is set when the gateway said no."""
    rows = store.cache.rows("select env, entries, unreadable from calls where id = ?", [call_id])
    if not rows or call_id is None:
        return None
    env, entries, unreadable = rows[0]
    return Call(call_id, env, store.cache.parsed(entries) or [], unreadable)


def outcome_by_log(store: Store, call_id: str) -> Outcome | None:
    """Of a call that its judges passed. None unless a log that says so too is cached."""
    call = cached_call(store, call_id)
    return call.verdict.outcome if call and call.passed else None


def has_call(store: Store, call_id: str) -> bool:
    return bool(store.cache.rows("select 1 from calls where id = ?", [call_id]))


def cached_among(store: Store, call_ids: list[str]) -> set[str]:
    sql = f"select id from calls where id {IN_LIST}"
    return {call_id for (call_id,) in store.cache.rows(sql, [json.dumps(call_ids)])}


def unread_waiting_calls(store: Store) -> list[tuple[str, str]]:
    """The call and environment of each waiting case whose call was never asked for."""
    rows = store.cache.rows(
        "select distinct source_call, json_extract(body, '$.source_env') from cases"
        " where status = ? and source_call is not null"
        " and not exists (select 1 from calls where calls.id = source_call) order by seq desc",
        [PENDING],
    )
    return [(call, env) for call, env in rows]


def calls_with_memory(store: Store) -> list[Call]:
    """The cached logs that recalled or taught something."""
    sql = """select id, env, entries from calls where instr(entries, '"facts":[{')"""
    return [
        Call(call_id, env, store.cache.parsed(entries) or [])
        for call_id, env, entries in store.cache.rows(sql)
    ]
