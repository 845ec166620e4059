"""Sync's writes to the cache. Each compares first, and says whether anything changed."""

import contextlib
import itertools
import json
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from sqlalchemy import delete, insert, text
from sqlmodel import Session, col, select

from pinecall_tui.core.calls import Call
from pinecall_tui.core.cases import Case, Group
from pinecall_tui.core.query import fold
from pinecall_tui.core.text import as_words
from pinecall_tui.store import calls, documents, inbox, recordings, run_erasure, runs
from pinecall_tui.store.engine import writing
from pinecall_tui.store.files import Store
from pinecall_tui.store.tables import CallRecord, CaseRecord, DocumentRecord, GroupRecord

T = TypeVar("T")
# Short transactions, so that a long sync never holds up another writer.
_ROWS_A_WRITE = 500
_INDEX = text(
    'insert or replace into case_words (rowid, words, status, judge, agent, source, env, "group")'
    " values (:seq, :words, :status, :judge, :agent, :source, :env, :group)"
)
_NO_CASES = "Its cases were forgotten, or their calls erased."
_OPTIMIZE = text("insert into case_words (case_words) values ('optimize')")
_UNINDEX = text("delete from case_words where rowid = :seq")


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(itertools.islice(rest, _ROWS_A_WRITE)):
        yield batch


def _body(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _is_newer(written_at: float, asked_at: float) -> bool:
    """A row dated in the future is from before the clock was set back, and protects nothing."""
    return asked_at < written_at <= time.time()


def save_cases(store: Store, cases: Sequence[Case], asked_at: float) -> bool:
    """`asked_at` is when the request went out: a row written since then is left alone."""
    has_changed = False
    for batch in _batches(cases):
        stored = inbox.bodies_of(store, (case.id for case in batch))
        if changed := [case for case in batch if stored.get(case.id) != _body(case.wire)]:
            _write_cases(store, changed, asked_at)
            has_changed = True
    return has_changed


def _write_cases(store: Store, cases: list[Case], asked_at: float) -> None:
    with writing(store.cache) as session:
        erased = _erased_since(session, [case.id for case in cases], asked_at)
        cases = [case for case in cases if case.id not in erased]
        places = select(CaseRecord.id, CaseRecord.seq, CaseRecord.written_at)
        rows = session.exec(places.where(col(CaseRecord.id).in_([case.id for case in cases])))
        known = {case_id: (seq, written_at) for case_id, seq, written_at in rows}
        seqs = _free_seqs(session, [case for case in cases if case.id not in known])
        seqs |= {one: seq for one, (seq, at) in known.items() if not _is_newer(at, asked_at)}
        if placed := [(seqs[case.id], case) for case in cases if case.id in seqs]:
            records = [_record_of(seq, case) for seq, case in placed]
            session.connection().execute(insert(CaseRecord).prefix_with("or replace"), records)
            _index(store, session, placed)


def _free_seqs(session: Session, cases: list[Case]) -> dict[str, int]:
    """Two cases born in one microsecond take neighbouring numbers."""
    seqs: dict[str, int] = {}
    floor, connection = -1, session.connection()
    for case in sorted(cases, key=lambda one: one.created_at):
        seq = max(int(case.created_at * 1_000_000), floor + 1)
        while connection.exec_driver_sql("select 1 from cases where seq = ?", (seq,)).first():
            seq += 1
        seqs[case.id] = floor = seq
    return seqs


def _record_of(seq: int, case: Case) -> dict[str, object]:
    return {
        "seq": seq,
        "id": case.id,
        "agent": case.agent,
        "name": case.name.encode(errors="replace").decode(),
        "status": case.status,
        "group_id": case.group,
        "source_call": case.source_call,
        "body": _body(case.wire),
        "written_at": time.time(),
    }


def _index(store: Store, session: Session, placed: list[tuple[int, Case]]) -> None:
    wanted = col(CallRecord.id).in_([case.source_call for _, case in placed])
    logs: dict[str | None, Call] = {
        record.id: Call(record.id, record.env, store.cache.parsed(record.entries) or [])
        for record in session.exec(select(CallRecord).where(wanted))
    }
    rows = [{"seq": seq, **_words_of(case, logs.get(case.source_call))} for seq, case in placed]
    session.connection().execute(_INDEX, rows)


def _words_of(case: Case, call: Call | None) -> dict[str, str]:
    words = [case.name, case.persona or "", *case.judges, *(broke.reason for broke in case.broke)]
    words += [*case.lines, *(case.golden.get("memory") or ())]
    for moment in call.moments if call else ():
        words += [moment.text, moment.result or ""]
    columns = {
        "words": " ".join(dict.fromkeys(map(as_words, words))),
        "status": case.status,
        "judge": " ".join(case.judges),
        "agent": case.agent,
        "source": case.source,
        "env": case.source_env,
        "group": case.group or "",
    }
    return {name: fold(value) for name, value in columns.items()}


def save_call(store: Store, call: Call, asked_at: float = math.inf) -> bool:
    if calls.cached_call(store, call.id) == call:
        return False
    with writing(store.cache) as session:
        if _erased_since(session, [call.id], asked_at):
            return False
        entries = _body(call.entries)
        session.merge(
            CallRecord(id=call.id, env=call.env, entries=entries, unreadable=call.unreadable)
        )
        _index_cases_of(store, session, [call.id])
    return True


def _index_cases_of(store: Store, session: Session, call_ids: list[str]) -> None:
    born = session.exec(select(CaseRecord).where(col(CaseRecord.source_call).in_(call_ids)))
    wires = [(record.seq, store.cache.parsed(record.body)) for record in born]
    if placed := [(seq, Case.from_wire(wire)) for seq, wire in wires if wire]:
        _index(store, session, placed)


def save_groups(store: Store, groups: Sequence[Group], asked_at: float, *, is_all: bool) -> bool:
    stored = inbox.group_bodies(store)
    groups = [group if group.size else _emptied(group) for group in groups]
    changed = {group.id: group for group in groups if stored.get(group.id) != _body(group.wire)}
    gone = stored.keys() - {group.id for group in groups} if is_all else set()
    if not changed and not gone:
        return False
    with writing(store.cache) as session:
        for group_id in [*changed, *gone]:
            old = session.get(GroupRecord, group_id)
            if old and _is_newer(old.written_at, asked_at):
                continue
            if group := changed.get(group_id):
                session.merge(_group_record(group))
            elif old:
                session.delete(old)
    if any(not changed[one].size for one in changed.keys() & stored.keys()) or gone:
        store.cache.empty_log()
    return True


def _emptied(group: Group) -> Group:
    """The gateway keeps the cause and the diagnosis, which quote the cases that it erased."""
    return Group.from_wire(group.wire | {"cause": _NO_CASES, "proposal": None})


def _group_record(group: Group) -> GroupRecord:
    return GroupRecord(
        id=group.id,
        agent=group.agent,
        status=group.status,
        since=group.since,
        body=_body(group.wire),
        written_at=time.time(),
    )


def save_document(store: Store, kind: str, key: str, value: object) -> bool:
    has_changed: bool = documents.document(store, kind, key) != value
    if has_changed:
        with writing(store.cache) as session:
            session.merge(DocumentRecord(kind=kind, key=key, body=_body(value)))
    store.mark_fetched(kind, key)
    return has_changed


def erase_cases(store: Store, ids: Iterable[str], asked_at: float) -> None:
    """Drop cases that the gateway no longer has, with the calls that only they used."""
    played = runs.played_cases(store, asked_at)
    for batch in _batches(ids):
        with _erasing(store) as session:
            found = session.exec(select(CaseRecord).where(col(CaseRecord.id).in_(batch))).all()
            gone = [record for record in found if not _is_newer(record.written_at, asked_at)]
            uncached = (played.keys() & batch) - {record.id for record in found}
            names = [*((one.agent, one.name) for one in gone), *(played[one] for one in uncached)]
            for replays in _batches(run_erasure.erase_cases(store, names)):
                _delete_calls(store, session, replays)
            for record in gone:
                session.delete(record)
                session.connection().execute(_UNINDEX, {"seq": record.seq})
            _empty_groups(store, session, {record.group_id for record in gone})
            sources = {record.source_call for record in gone if record.source_call}
            still_used = select(CaseRecord.source_call).where(
                col(CaseRecord.source_call).in_(sources)
            )
            orphans = sorted(sources.difference(session.exec(still_used)))
            _note_erased(session, [record.id for record in gone])
            _delete_calls(store, session, orphans)


def _empty_groups(store: Store, session: Session, ids: set[str | None]) -> None:
    """If the gateway has cases of it that the cache has not, the next read says so."""
    still_used = select(CaseRecord.group_id).where(col(CaseRecord.group_id).in_(ids))
    emptied = col(GroupRecord.id).in_(ids.difference(session.exec(still_used)))
    for record in session.exec(select(GroupRecord).where(emptied)).all():
        if wire := store.cache.parsed(record.body):
            session.merge(_group_record(_emptied(Group.from_wire(wire | {"cases": 0}))))


def erase_calls(store: Store, ids: Iterable[str]) -> bool:
    """For calls that the gateway has erased: the runs that quote them lose their words too."""
    erased = list(ids)
    run_erasure.erase_calls(store, erased)
    return drop_calls(store, erased)


def drop_calls(store: Store, ids: Iterable[str]) -> bool:
    """From the cache alone, so that a call may be read again once the key is allowed to."""
    cached = [
        one
        for one in ids
        if calls.has_call(store, one)
        or documents.has_document(store, runs.ASKED, one)
        or recordings.cached_recording(store, one)
    ]
    for batch in _batches(cached):
        with _erasing(store) as session:
            _delete_calls(store, session, batch)
            _index_cases_of(store, session, batch)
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
    lists = select(DocumentRecord).where(DocumentRecord.kind == documents.CALL_LIST)
    for record in session.exec(lists).all():
        if any(one in record.body for one in ids):
            held = json.loads(record.body)
            rows = [row for row in held["calls"] if row["call"] not in ids]
            last = rows[-1]["call"] if rows and held["next"] else None
            record.body = _body(held | {"calls": rows, "next": last})


def _note_erased(session: Session, ids: list[str]) -> None:
    if rows := [{"kind": documents.ERASED, "key": one, "body": _body(time.time())} for one in ids]:
        session.connection().execute(insert(DocumentRecord).prefix_with("or replace"), rows)


def _erased_since(session: Session, ids: list[str], asked_at: float) -> set[str]:
    notes = select(DocumentRecord).where(
        DocumentRecord.kind == documents.ERASED, col(DocumentRecord.key).in_(ids)
    )
    return {note.key for note in session.exec(notes) if _is_newer(float(note.body), asked_at)}


def forget_unreadable(store: Store) -> None:
    """A key's access has changed, so what it was refused is asked for again."""
    with writing(store.cache) as session:
        session.connection().execute(
            delete(CallRecord).where(col(CallRecord.unreadable).is_not(None))
        )


@contextlib.contextmanager
def _erasing(store: Store) -> Iterator[Session]:
    """Deleted words live on in the index's old segments and in the log, until both are redone."""
    with writing(store.cache) as session:
        yield session
        # In the same transaction: after a kill, nothing would know that it is still to be done.
        session.connection().execute(_OPTIMIZE)
    store.cache.empty_log()
