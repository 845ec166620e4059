"""Taking forgotten facts out of all that is stored of the calls that recalled them."""

import json
from collections.abc import Collection, Iterable

from sqlmodel import Session, col, or_, select

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.memory.forgotten import FORGOTTEN, LoggedFact, fingerprints_of
from pinecall_tui.store import (
    call_lists,
    calls,
    documents,
    redaction,
    run_erasure,
    runs,
    specs,
    tombstones,
    written_files,
)
from pinecall_tui.store.engine import writing
from pinecall_tui.store.files import Store
from pinecall_tui.store.personas import SIMULATIONS
from pinecall_tui.store.records import body_of
from pinecall_tui.store.schema.tables import CallRecord, CaseRecord, DocumentRecord, GroupRecord
from pinecall_tui.store.word_index import OPTIMIZE, index_cases_of

_LISTS = (documents.CALL_LIST, documents.NOT_KEPT, SIMULATIONS)


def forget_facts(store: Store, facts: Collection[LoggedFact], call_ids: Iterable[str]) -> None:
    """`call_ids` are the calls known to have them. Others are found among the cached logs."""
    _add_tombstones(store, facts)
    _redact(store, {*call_ids, *_recallers_in_cache(store)})


def note_log(store: Store, call: Call) -> None:
    """Before a log is cached: it may show that its case has a forgotten fact too."""
    gone = redaction.gone_facts_in(store, call)
    if gone and not _is_known(store, call.id, gone):
        _add_tombstones(store, gone)
        _redact(store, {call.id})


def forget_facts_of_erased_calls(store: Store) -> None:
    """The gateway erases what a call taught, but not from the later calls that recalled it."""
    if recallers := _recallers_in_cache(store):
        _redact(store, recallers)


def drop_search(session: Session) -> None:
    """Somebody may have found the caller by typing their words or their number."""
    record = session.get(DocumentRecord, (documents.CALL_LIST, call_lists.SEARCH))
    if record and json.loads(record.body)["filter"]["words"]:
        session.delete(record)


def _is_known(store: Store, call_id: str, facts: list[LoggedFact]) -> bool:
    ids = {fact.id for fact in facts if fact.id}
    has_ids = tombstones.among(store, tombstones.FACT, ids) == ids
    return has_ids and bool(tombstones.among(store, tombstones.RECALLER, [call_id]))


def _add_tombstones(store: Store, facts: Collection[LoggedFact]) -> None:
    texts = {fact.text for fact in facts if FORGOTTEN not in fact.text}
    tombstones.add(store, tombstones.FINGERPRINT, fingerprints_of(texts))
    tombstones.add(store, tombstones.FACT, {fact.id for fact in facts if fact.id})


def _recallers_in_cache(store: Store) -> set[str]:
    """The cached logs that still have the words of a fact that has gone."""
    found = set()
    # Twice, since a replay's facts have no ids, and are known only by the words found before.
    for _ in range(2):
        for call in calls.calls_with_memory(store):
            gone = redaction.gone_facts_in(store, call)
            if call.id not in found and any(FORGOTTEN not in fact.text for fact in gone):
                _add_tombstones(store, gone)
                found.add(call.id)
        if not found:
            break
    return found


def _redact(store: Store, call_ids: set[str]) -> None:
    """The logs go last: after a kill, they show that the rest may be undone."""
    tombstones.add(store, tombstones.RECALLER, call_ids)
    written_files.remove_forgotten_facts(store, call_ids)
    specs.remove_forgotten_facts(store, call_ids)
    run_erasure.fill_parts_again(store, call_ids)
    if not store.cache.is_ready:
        return
    with writing(store.cache) as session:
        drop_search(session)
        _redact_calls(store, session, call_ids)
        _redact_documents(store, session, call_ids)
        index_cases_of(store, session, sorted(call_ids))
        session.connection().execute(OPTIMIZE)
    store.cache.empty_log()


def _redact_calls(store: Store, session: Session, call_ids: set[str]) -> None:
    for case in session.exec(select(CaseRecord).where(col(CaseRecord.source_call).in_(call_ids))):
        if wire := store.cache.parsed(case.body):
            case.body = body_of(redaction.of_cases(store, [Case.from_wire(wire)])[0].wire)
    facts = tombstones.forgotten_facts(store)
    for log in session.exec(select(CallRecord).where(col(CallRecord.id).in_(call_ids))):
        log.entries = body_of(facts.without(store.cache.parsed(log.entries) or []))
    for group in session.exec(select(GroupRecord)):
        if wire := store.cache.parsed(group.body):
            group.body = body_of(facts.without(wire, redaction.GROUP_PROSE))


def _redact_documents(store: Store, session: Session, call_ids: set[str]) -> None:
    facts, told = tombstones.forgotten_facts(store), (runs.ASKED, runs.PROMPT)
    kind, key = col(DocumentRecord.kind), col(DocumentRecord.key)
    wanted = or_(kind.in_(_LISTS), kind.in_(told) & key.in_(call_ids))
    for record in session.exec(select(DocumentRecord).where(wanted)):
        kept = store.cache.parsed(record.body)
        left = facts.without(kept) if record.kind in told else redaction.of_document(store, kept)
        if left != kept:
            record.body = body_of(left)
