"""Sync's writes to the cache. Each compares first, and says whether anything changed."""

import math
import time
from collections.abc import Sequence

from sqlalchemy import delete, insert
from sqlmodel import Session, col, select

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.call_lists import JUDGES
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.store import calls, documents, forgetting, inbox, redaction
from pinecall_tui.store.engine import writing
from pinecall_tui.store.erasure import erased_since
from pinecall_tui.store.files import Store
from pinecall_tui.store.records import batches, body_of, group_record, is_newer
from pinecall_tui.store.schema.tables import (
    CallFactRecord,
    CallRecord,
    CaseRecord,
    DocumentRecord,
    GroupRecord,
)
from pinecall_tui.store.word_index import index_cases, index_cases_of


def save_cases(store: Store, cases: Sequence[Case], asked_at: float) -> bool:
    """`asked_at` is when the request went out: a row written since then is left alone."""
    has_changed = False
    for batch in batches(redaction.of_cases(store, cases)):
        stored = inbox.bodies_of(store, (case.id for case in batch))
        if changed := [case for case in batch if stored.get(case.id) != body_of(case.wire)]:
            _write_cases(store, changed, asked_at)
            has_changed = True
    return has_changed


def _write_cases(store: Store, cases: list[Case], asked_at: float) -> None:
    with writing(store.cache) as session:
        erased = erased_since(session, [case.id for case in cases], asked_at)
        cases = [case for case in cases if case.id not in erased]
        places = select(CaseRecord.id, CaseRecord.seq, CaseRecord.written_at)
        rows = session.exec(places.where(col(CaseRecord.id).in_([case.id for case in cases])))
        known = {case_id: (seq, written_at) for case_id, seq, written_at in rows}
        seqs = _free_seqs(session, [case for case in cases if case.id not in known])
        seqs |= {case_id: seq for case_id, (seq, at) in known.items() if not is_newer(at, asked_at)}
        if placed := [(seqs[case.id], case) for case in cases if case.id in seqs]:
            records = [_record_of(seq, case) for seq, case in placed]
            session.connection().execute(insert(CaseRecord).prefix_with("or replace"), records)
            index_cases(store, session, placed)


def _free_seqs(session: Session, cases: list[Case]) -> dict[str, int]:
    """Two cases born in one microsecond take neighbouring numbers."""
    seqs: dict[str, int] = {}
    floor, connection = -1, session.connection()
    for case in sorted(cases, key=lambda case: case.created_at):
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
        "judge": case.first_judge,
        "body": body_of(case.wire),
        "written_at": time.time(),
    }


def save_call(store: Store, call: Call, asked_at: float = math.inf) -> bool:
    forgetting.note_log(store, call)
    call = redaction.of_call(store, call)
    if calls.cached_call(store, call.id) == call:
        return False
    with writing(store.cache) as session:
        if erased_since(session, [call.id], asked_at):
            return False
        entries = body_of(call.entries)
        session.merge(
            CallRecord(id=call.id, env=call.env, entries=entries, unreadable=call.unreadable)
        )
        if judges := [judgment.judge for judgment in call.broken]:
            last_seq = call.entries[-1]["seq"]
            session.merge(
                CallFactRecord(call=call.id, name=JUDGES, last_seq=last_seq, value=body_of(judges))
            )
        index_cases_of(store, session, [call.id])
    return True


def save_groups(store: Store, groups: Sequence[Group], asked_at: float, *, is_all: bool) -> bool:
    stored = inbox.group_bodies(store)
    groups = [
        redaction.of_group(store, group, inbox.oldest_of_group(store, group.id)) for group in groups
    ]
    changed = {group.id: group for group in groups if stored.get(group.id) != body_of(group.wire)}
    gone = stored.keys() - {group.id for group in groups} if is_all else set()
    if not changed and not gone:
        return False
    with writing(store.cache) as session:
        for group_id in [*changed, *gone]:
            old = session.get(GroupRecord, group_id)
            if old and is_newer(old.written_at, asked_at):
                continue
            if group := changed.get(group_id):
                session.merge(group_record(group))
            elif old:
                session.delete(old)
    if gone or any(
        body_of(changed[group_id].cause) not in stored[group_id]
        for group_id in changed.keys() & stored.keys()
    ):
        store.cache.empty_log()
    return True


def save_document(store: Store, kind: str, key: str, value: object) -> bool:
    value = redaction.of_document(store, value)
    has_changed: bool = documents.document(store, kind, key) != value
    if has_changed:
        with writing(store.cache) as session:
            session.merge(DocumentRecord(kind=kind, key=key, body=body_of(value)))
    store.mark_fetched(kind, key)
    return has_changed


def forget_unreadable(store: Store) -> None:
    """A key's access has changed, so what it was refused is asked for again."""
    with writing(store.cache) as session:
        session.connection().execute(
            delete(CallRecord).where(col(CallRecord.unreadable).is_not(None))
        )
        session.connection().execute(
            delete(CallFactRecord).where(col(CallFactRecord.value) == body_of(None))
        )
