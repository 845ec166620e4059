"""Keeping runs."""

import json
from collections.abc import Mapping

from sqlmodel import Session

from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.run import RUNNING, Run, score_rows
from pinecall_tui.models.wire.runs import RunRow
from pinecall_tui.store import documents, erasure, runs, tombstones
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.engine import writing
from pinecall_tui.store.files import Store
from pinecall_tui.store.records import body_of
from pinecall_tui.store.run_erasure import fill_part
from pinecall_tui.store.run_summaries import SUMMARY
from pinecall_tui.store.schema.tables import DocumentRecord, RunPartRecord


def save_run(store: Store, run: Run) -> bool:
    """What is known of a part already, such as what it was asked, is kept."""
    has_changed, erased = False, []
    with writing(store.state) as session:
        for part in run.parts:
            record = session.get(RunPartRecord, part["id"]) or _new_record(run, part)
            before = (record.run_id, record.digest)
            erased += _update(store, session, record, run, part)
            if (record.run_id, record.digest) != before:
                session.add(record)
                has_changed = True
    logs = (cached_call(store, call) for call in erased)
    erasure.drop_calls(store, [log.id for log in logs if log and not log.unreadable])
    plays = (play for cell in run.cells.values() for play in cell.plays)
    asked = {
        play.call: play.wire["asked"] for play in plays if play.call and play.wire.get("asked")
    }
    # What a finished play was asked never changes.
    unkept = {call: requests for call, requests in asked.items() if not _has_asked(store, call)}
    return save_call_documents(store, runs.ASKED, unkept) or has_changed


def save_summaries(store: Store, env: str, agent: str | None = None, *, limit: int = 50) -> None:
    """Of the newest runs. It changes nothing that is shown, only how soon."""
    if unsaved := runs.unsaved_summaries(store, env, agent, limit):
        with writing(store.cache) as session:
            for run_id, document in unsaved.items():
                session.merge(DocumentRecord(kind=SUMMARY, key=run_id, body=body_of(document)))


def save_call_documents(store: Store, kind: str, by_call: Mapping[str, object]) -> bool:
    """An erasure takes the cache's lock too, so none comes between the check and the write."""
    if not by_call:
        return False
    with writing(store.cache) as session:
        allowed = [call for call in by_call if not runs.is_erased(store, call)]
        facts = tombstones.forgotten_facts(store)
        for call in allowed:
            body = json.dumps(facts.without(by_call[call]))
            session.merge(DocumentRecord(kind=kind, key=call, body=body))
    return bool(allowed)


def _has_asked(store: Store, call: str) -> bool:
    return documents.has_document(store, runs.ASKED, call)


def _new_record(run: Run, part: RunRow) -> RunPartRecord:
    return RunPartRecord(
        id=part["id"], run_id=run.id, env=run.env, agent=run.agent, started_at=part["started_at"]
    )


def _update(
    store: Store, session: Session, record: RunPartRecord, run: Run, part: RunRow
) -> list[str]:
    calls = {opened["call"] for opened in part.get("calls") or ()}
    latencies = {call: found for call, found in run.latencies.items() if call in calls}
    record.latencies = json.dumps(store.state.parsed(record.latencies) | latencies)
    kept = store.state.parsed(record.evidence)
    # A log that was read stays evidence after it has expired or was erased.
    evidence = {
        call: found.to_json()
        for call, found in run.evidence.items()
        if call in calls and not (call in kept and Evidence.from_json(kept[call]).is_whole)
    }
    record.evidence = json.dumps(kept | evidence)
    if run.setup:
        record.run_id = run.id
    ask = run.setup.to_json() if run.setup else store.state.parsed(record.ask)
    stored = store.state.parsed(record.body)
    # A reply that is no further along says nothing new, and may have been overtaken.
    newest = stored if stored and _progress(stored) >= _progress(part) else _without_asked(part)
    return fill_part(store, session, record, newest, ask)


def _progress(part: RunRow) -> tuple[bool, int, int]:
    played = score_rows(part)
    return part["status"] != RUNNING, len(played), len(part.get("calls") or ())


def _without_asked(part: RunRow) -> RunRow:
    if not (matrix := part.get("matrix")):
        return part
    rows = [row.copy() for row in matrix["runs"]]
    for row in rows:
        row.pop("asked", None)
    return {**part, "matrix": {**matrix, "runs": rows}}
