"""Removing what the gateway has erased from the store, and from the files that we wrote."""

import contextlib
import json
import time
from collections.abc import Iterable, Iterator

from sqlalchemy import delete, insert
from sqlmodel import Session, col, select

from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.store import (
    calls,
    documents,
    forgetting,
    inbox,
    recordings,
    redaction,
    run_erasure,
    runs,
    tombstones,
    written_files,
)
from pinecall_tui.store.engine import writing
from pinecall_tui.store.files import Store
from pinecall_tui.store.records import batches, body_of, group_record, is_newer
from pinecall_tui.store.schema.tables import CallRecord, CaseRecord, DocumentRecord
from pinecall_tui.store.word_index import OPTIMIZE, UNINDEX, index_cases_of


def erase_cases(store: Store, ids: Iterable[str], asked_at: float) -> None:
    """Drop cases that the gateway no longer has, with the calls that only they used."""
    played = runs.played_cases(store, asked_at)
    for batch in batches(ids):
        with erasing(store) as session:
            found = session.exec(select(CaseRecord).where(col(CaseRecord.id).in_(batch))).all()
            gone = [record for record in found if not is_newer(record.written_at, asked_at)]
            uncached = set(batch) - {record.id for record in found}
            _add_tombstones(store, gone, uncached)
            names = [
                *((record.agent, record.name) for record in gone),
                *(played[case_id] for case_id in uncached & played.keys()),
            ]
            for replays in batches(run_erasure.erase_cases(store, names)):
                _delete_calls(store, session, replays)
            for record in gone:
                session.delete(record)
                session.connection().execute(UNINDEX, {"seq": record.seq})
            _redact_groups(store, session, gone)
            sources = {record.source_call for record in gone if record.source_call}
            still_used = select(CaseRecord.source_call).where(
                col(CaseRecord.source_call).in_(sources)
            )
            orphans = sorted(sources.difference(session.exec(still_used)))
            _note_erased(session, [record.id for record in gone])
            _delete_calls(store, session, orphans)
        _erase_chats(store, [*uncached, *(record.id for record in gone)])
    written_files.remove_erased(store)


def _add_tombstones(store: Store, gone: list[CaseRecord], uncached: set[str]) -> None:
    tombstones.add(store, tombstones.CASE, [*uncached, *(record.id for record in gone)])
    throwaways = tombstones.among(store, tombstones.THROWAWAY, (record.id for record in gone))
    real = [record for record in gone if record.id not in throwaways]
    # The oldest of each group was there for as long as any of the others.
    for group_id, born_at in _births(real).items():
        group = inbox.group_by_id(store, group_id)
        diagnosed_at = group.wire.get("proposed_at") if group else None
        tombstones.add_lost_case(store, group_id, born_at, diagnosed_at or 0)


def _births(cases: list[CaseRecord]) -> dict[str, float]:
    newest_first = sorted(cases, key=lambda record: -record.seq)
    return {record.group_id: record.seq / 1_000_000 for record in newest_first if record.group_id}


def _redact_groups(store: Store, session: Session, gone: list[CaseRecord]) -> None:
    """If the gateway has cases of one that the cache has not, the next read says so."""
    for group_id in _births(gone):
        if group := inbox.group_by_id(store, group_id):
            members = select(CaseRecord).where(CaseRecord.group_id == group_id)
            left = session.exec(members.order_by(col(CaseRecord.seq))).first()
            wire = store.cache.parsed(left.body) if left else None
            group = group if wire else Group.from_wire(group.wire | {"cases": 0})
            oldest = Case.from_wire(wire) if wire else None
            session.merge(group_record(redaction.of_group(store, group, oldest)))


def erase_calls(store: Store, ids: Iterable[str]) -> bool:
    """For calls that the gateway has erased: the runs that quote them lose their words too."""
    erased = list(ids)
    _erase_chats(store, erased)
    return _erase_calls(store, erased)


def _erase_chats(store: Store, sources: list[str]) -> None:
    """The gateway does not know that a chat said a caller's lines again, so it keeps that call."""
    if chats := tombstones.copies_of(store, sources):
        _erase_calls(store, sorted(chats))
        unlist_calls(store, chats)


def _erase_calls(store: Store, erased: list[str]) -> bool:
    run_erasure.erase_calls(store, erased)
    written_files.remove_erased(store)
    forgetting.forget_facts_of_erased_calls(store)
    return drop_calls(store, erased)


def drop_calls(store: Store, ids: Iterable[str]) -> bool:
    """From the cache alone, so that a call may be read again once the key is allowed to."""
    cached = [
        call_id
        for call_id in ids
        if calls.has_call(store, call_id)
        or documents.has_document(store, runs.ASKED, call_id)
        or recordings.cached_recording(store, call_id)
    ]
    for batch in batches(cached):
        with erasing(store) as session:
            _delete_calls(store, session, batch)
            index_cases_of(store, session, batch)
    return bool(cached)


def _delete_calls(store: Store, session: Session, ids: list[str]) -> None:
    recordings.drop_recordings(store, ids)
    session.connection().execute(delete(CallRecord).where(col(CallRecord.id).in_(ids)))
    told = col(DocumentRecord.kind).in_((runs.ASKED, runs.PROMPT))
    session.connection().execute(
        delete(DocumentRecord).where(told, col(DocumentRecord.key).in_(ids))
    )
    _note_erased(session, ids)
    _unlist(session, set(ids))


def unlist_calls(store: Store, ids: Iterable[str]) -> None:
    """A list's row quotes its call, whether or not the log was read."""
    with writing(store.cache) as session:
        _unlist(session, set(ids))
    store.cache.empty_log()


def _unlist(session: Session, ids: set[str]) -> None:
    if ids:
        forgetting.drop_search(session)
    lists = select(DocumentRecord).where(DocumentRecord.kind == documents.CALL_LIST)
    for record in session.exec(lists).all():
        if any(call_id in record.body for call_id in ids):
            page = json.loads(record.body)
            rows = [row for row in page["calls"] if row["call"] not in ids]
            last = rows[-1]["call"] if rows and page["next"] else None
            record.body = body_of(page | {"calls": rows, "next": last})


def _note_erased(session: Session, ids: list[str]) -> None:
    if rows := [
        {"kind": documents.ERASED, "key": call_id, "body": body_of(time.time())} for call_id in ids
    ]:
        session.connection().execute(insert(DocumentRecord).prefix_with("or replace"), rows)


def erased_since(session: Session, ids: list[str], asked_at: float) -> set[str]:
    notes = select(DocumentRecord).where(
        DocumentRecord.kind == documents.ERASED, col(DocumentRecord.key).in_(ids)
    )
    return {note.key for note in session.exec(notes) if is_newer(float(note.body), asked_at)}


@contextlib.contextmanager
def erasing(store: Store) -> Iterator[Session]:
    """Deleted words live on in the index's old segments and in the log, until both are redone."""
    with writing(store.cache) as session:
        yield session
        # In the same transaction: after a kill, nothing would know that it is still to be done.
        session.connection().execute(OPTIMIZE)
    store.cache.empty_log()
