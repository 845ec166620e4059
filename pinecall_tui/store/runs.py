"""Reading runs. They are in state.db, since the gateway lists only its newest 200."""

import time
from typing import Any
from weakref import WeakKeyDictionary

from pinecall_tui.models.evidence import Evidence
from pinecall_tui.models.runs import LOST_AFTER_S, Run, RunSetup
from pinecall_tui.store.database import Database
from pinecall_tui.store.files import Store

# Kinds of document in the cache, each under a call's id.
ASKED = "asked"
PROMPT = "prompt"
# Under an environment: when its newest listed run started. Also a name for `Store.fetched_at`.
RUN_LIST = "runs"

# All that a run's reading depends on, without its bodies.
_MARKS = (
    "select run_id, digest, not is_finished and started_at < ?1, not is_finished and exists"
    " (select 1 from run_parts newer where newer.started_at > part.started_at"
    " and newer.agent = part.agent and newer.run_id != part.run_id) from run_parts part"
)
# Screens list runs on every reload, and a large run is half a megabyte of JSON.
_parsed: WeakKeyDictionary[Database, dict[str, tuple[list[Any], Run]]] = WeakKeyDictionary()


def list_runs(store: Store, env: str, agent: str | None = None, *, limit: int = 50) -> list[Run]:
    """Newest first. Their cells have no `asked`: that is a document of the cache."""
    newest = (
        "select id from run_parts where id = run_id and env = ?2 and (?3 is null or agent = ?3)"
        " order by started_at desc limit ?4"
    )
    return _runs_among(store.state, newest, [env, agent, limit])


def run_by_id(store: Store, run_id: str) -> Run | None:
    """The id of any of its parts finds it."""
    found = _runs_among(store.state, "select run_id from run_parts where id = ?2", [run_id])
    return found[0] if found else None


def _runs_among(state: Database, chosen: str, parameters: list[object]) -> list[Run]:
    sql = f"{_MARKS} where run_id in ({chosen}) order by started_at"
    marks: dict[str, list[Any]] = {}
    for run_id, *mark in state.rows(sql, [time.time() - LOST_AFTER_S, *parameters]):
        marks.setdefault(run_id, []).append(mark)
    known, runs = _parsed.setdefault(state, {}), []
    for run_id, own in reversed(marks.items()):
        kept_marks, run = known.get(run_id, (None, None))
        if kept_marks != own and (run := _read(state, run_id, is_superseded=bool(own[-1][-1]))):
            known[run_id] = (own, run)
        if run:
            runs.append(run)
    return runs


def _read(state: Database, run_id: str, *, is_superseded: bool) -> Run | None:
    sql = (
        "select env, ask, body, latencies, evidence from run_parts where run_id = ?"
        " order by started_at"
    )
    if not (rows := state.rows(sql, [run_id])):
        return None
    env, setup = rows[0][0], state.parsed(rows[0][1])
    return Run(
        env,
        tuple(state.parsed(row[2]) for row in rows),
        setup and RunSetup.from_json(setup),
        {call: found for row in rows for call, found in state.parsed(row[3]).items()},
        is_superseded=is_superseded,
        evidence={
            call: Evidence.from_json(kept)
            for row in rows
            for call, kept in state.parsed(row[4]).items()
        },
    )


def unfinished_parts(store: Store, env: str, since: float) -> set[str]:
    sql = "select id from run_parts where not is_finished and env = ? and started_at > ?"
    return {part_id for (part_id,) in store.state.rows(sql, [env, since])}


def played_cases(store: Store, before: float) -> dict[str, tuple[str, str]]:
    """By id, the agent and name of each case in a run of ours. The cache may never have had it."""
    sql = (
        "select distinct one.value, agent, one.key from run_parts, json_each(ask, '$.cases') one"
        " where started_at < ?"
    )
    return {case_id: (agent, name) for case_id, agent, name in store.state.rows(sql, [before])}


def is_erased(store: Store, call_id: str) -> bool:
    """The call was erased, or it replayed a case that was."""
    return bool(store.state.rows("select 1 from erasures where key = ?", [call_id]))
