"""Reading runs. They are in state.db, since the gateway lists only its newest 200."""

import math
import threading
import time
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from pinecall_tui.core.text import Json
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.run import LOST_AFTER_S, RUNNING, Run, RunSetup
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.store import run_summaries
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
_NEWEST = (
    "select id from run_parts where id = run_id and env = ?2 and (?3 is null or agent = ?3) {}"
    " order by started_at desc limit ?4"
)
_IS_TEST = "and coalesce(iif(json_valid(ask), json_extract(ask, '$.purpose'), ''), '') = ''"
_Marks = list[Any]
# Screens read again on every reload, and a large run is half a megabyte of JSON, or 2 MB parsed.
# So every summary is kept, but only the whole runs that were last asked for.
_summaries: WeakKeyDictionary[Database, dict[str, tuple[_Marks, RunSummary]]] = WeakKeyDictionary()
_parsed: WeakKeyDictionary[Database, dict[str, tuple[_Marks, Run]]] = WeakKeyDictionary()
_MOST_PARSED_CALLS, _FEWEST_PARSED = 1_000, 4
_parsed_lock = threading.Lock()


def list_summaries(
    store: Store,
    env: str,
    agent: str | None = None,
    *,
    limit: int = 50,
    only_tests: bool = False,
    before: float = math.inf,
) -> list[RunSummary]:
    """Newest first. With `only_tests`, without the runs of proofs and shrinks."""
    newest = _NEWEST.format(f"and started_at < ?5 {_IS_TEST * only_tests}")
    listed = _marks_of(store.state, newest, [env, agent, limit, before])
    return [found for run_id in listed if (found := _summary(store, run_id, listed[run_id]))]


def _summary(store: Store, run_id: str, marks: _Marks) -> RunSummary | None:
    known = _summaries.setdefault(store.state, {})
    kept_marks, summary = known.get(run_id, (None, None))
    # Between two parts, time alone can end a run.
    if summary and kept_marks == marks and summary.status != RUNNING:
        return summary
    if not (summary := run_summaries.saved_summary(store, run_id, marks)):
        if not (run := _whole(store.state, run_id, marks)):
            return None
        summary = RunSummary.of(run)
    known[run_id] = (marks, summary)
    return summary


def unsaved_summaries(store: Store, env: str, agent: str | None, limit: int) -> dict[str, Json]:
    """By id, the documents of the newest runs that have ended and have none that is current."""
    return {
        run_id: run_summaries.document_of(store, summary, marks)
        for run_id, marks in _marks_of(store.state, _NEWEST.format(""), [env, agent, limit]).items()
        if not run_summaries.saved_document(store, run_id, marks)
        and (summary := _summary(store, run_id, marks))
        and summary.status != RUNNING
    }


def list_runs(store: Store, env: str, agent: str | None = None, *, limit: int = 50) -> list[Run]:
    """Newest first. Their cells have no `asked`: that is a document of the cache."""
    return _runs_among(store.state, _NEWEST.format(""), [env, agent, limit])


def run_by_id(store: Store, run_id: str) -> Run | None:
    """The id of any of its parts finds it."""
    found = _runs_among(store.state, "select run_id from run_parts where id = ?2", [run_id])
    return found[0] if found else None


def _runs_among(state: Database, chosen: str, parameters: list[object]) -> list[Run]:
    marks = _marks_of(state, chosen, parameters)
    return [run for run_id in marks if (run := _whole(state, run_id, marks[run_id]))]


def _marks_of(state: Database, chosen: str, parameters: list[object]) -> dict[str, _Marks]:
    """By run, newest first."""
    sql = f"{_MARKS} where run_id in ({chosen}) order by started_at"
    marks: dict[str, _Marks] = {}
    for run_id, *mark in state.rows(sql, [time.time() - LOST_AFTER_S, *parameters]):
        marks.setdefault(run_id, []).append(mark)
    return dict(reversed(marks.items()))


def _whole(state: Database, run_id: str, marks: _Marks) -> Run | None:
    known = _parsed.setdefault(state, {})
    kept_marks, run = known.get(run_id, (None, None))
    if kept_marks != marks:
        run = _read(state, run_id, is_superseded=bool(marks[-1][-1]))
    if run:
        with _parsed_lock:
            known.pop(run_id, None)
            known[run_id] = (marks, run)
            while len(known) > _FEWEST_PARSED and _calls_in(known.values()) > _MOST_PARSED_CALLS:
                del known[next(iter(known))]
    return run


def _calls_in(kept: Iterable[tuple[_Marks, Run]]) -> int:
    return sum(len(part.get("calls") or ()) for _, run in kept for part in run.parts)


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
