"""Taking what was erased out of the stored runs, for good: the gateway's runs keep the words."""

import hashlib
import json
import time
from collections.abc import Collection, Iterable

from sqlmodel import Session, col, func, select

from pinecall_tui.core.text import Json
from pinecall_tui.models.runs.redaction import Redaction, alias_of, evidence_without
from pinecall_tui.models.runs.run import RUNNING
from pinecall_tui.models.wire.runs import RunRow
from pinecall_tui.store import tombstones
from pinecall_tui.store.engine import writing
from pinecall_tui.store.files import Store
from pinecall_tui.store.schema.tables import ErasureRecord, ProofRecord, RunPartRecord
from pinecall_tui.store.specs import erase_words

_PROSE = ("reason", "outcome", "error", "message")


def redaction_of(session: Session, agent: str, started_at: float) -> Redaction:
    """A golden that takes an erased case's name afterwards is another golden."""
    later = select(ErasureRecord.key).where(ErasureRecord.erased_at >= started_at)
    return Redaction(agent, set(session.exec(later)))


def fill_part(
    store: Store, session: Session, record: RunPartRecord, part: RunRow, setup: Json | None
) -> list[str]:
    """The one way into a stored part. It says which of the part's calls are to be erased."""
    redaction = redaction_of(session, record.agent, record.started_at)
    calls = redaction.calls(part) if redaction.erased else []
    if redaction.erased:
        part, setup = redaction.part(part), setup and redaction.setup(setup)
    if calls:
        record.evidence = json.dumps(evidence_without(json.loads(record.evidence), calls))
    played = (opened["call"] for opened in part.get("calls") or ())
    if tombstones.among(store, tombstones.RECALLER, played):
        facts = tombstones.forgotten_facts(store)
        part = facts.without(part, _PROSE)
        record.evidence = json.dumps(facts.without(json.loads(record.evidence), _PROSE))
    for call in calls:
        if call not in redaction.erased:
            session.merge(ErasureRecord(key=call, erased_at=max(time.time(), record.started_at)))
    record.body, record.ask = json.dumps(part), json.dumps(setup) if setup else None
    record.is_finished = part["status"] != RUNNING
    whole = f"{record.ask}{record.latencies}{record.evidence}{record.body}"
    record.digest = hashlib.sha256(whole.encode()).hexdigest()[:16]
    return calls


def erase_cases(store: Store, cases: Collection[tuple[str, str]]) -> list[str]:
    """Given each one's agent and name, it says which calls replayed them."""
    keys = [alias_of(agent, name) for agent, name in cases]
    return _erase(store, keys, [json.dumps(name)[1:-1] for _, name in cases])


def erase_calls(store: Store, ids: Collection[str]) -> None:
    erase_words(store, ids)
    _erase(store, ids, ids)


def _erase(store: Store, keys: Collection[str], words: Iterable[str]) -> list[str]:
    if not keys or not store.state.is_ready:
        return []
    with writing(store.state) as session:
        # The gateway's clock may be ahead of ours.
        now = max(time.time(), session.exec(select(func.max(RunPartRecord.started_at))).one() or 0)
        for key in keys:
            session.merge(ErasureRecord(key=key, erased_at=now))
        calls = _fill_again(store, session, {*keys, *words})
        _rename_in_proofs(store, session)
    store.state.empty_log()
    return calls


def fill_parts_again(store: Store, call_ids: Collection[str]) -> None:
    """For the parts that played these calls, once a fact that they recalled is forgotten."""
    if call_ids:
        with writing(store.state) as session:
            _fill_again(store, session, call_ids)
        store.state.empty_log()


def fill_every_part_again(store: Store) -> None:
    with writing(store.state) as session:
        _fill_again(store, session, [""])
        _rename_in_proofs(store, session)
    store.state.empty_log()


def _rename_in_proofs(store: Store, session: Session) -> None:
    """A proof keeps the names of the project's goldens, and a pulled one has its case's."""
    for record in session.exec(select(ProofRecord)).all():
        kept = store.state.parsed(record.body)
        redaction = redaction_of(session, kept["agent"], record.asked_at)
        for trial in (*kept["cases"], *kept["others"]):
            if "name" in trial:
                trial["name"] = redaction.name(trial["name"])
        record.body = json.dumps(kept)


def _fill_again(store: Store, session: Session, sought: Collection[str]) -> list[str]:
    calls = []
    for part_id in session.exec(select(col(RunPartRecord.id))).all():
        record = session.get_one(RunPartRecord, part_id)
        if any(key in record.body or key in (record.ask or "") for key in sought):
            part, setup = store.state.parsed(record.body), store.state.parsed(record.ask)
            calls += fill_part(store, session, record, part, setup)
    return calls
