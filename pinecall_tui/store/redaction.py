"""The gateway's replies as they may be stored: without what was erased or forgotten."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.memory.forgotten import LoggedFact, facts_in
from pinecall_tui.store import inbox, tombstones
from pinecall_tui.store.files import Store

ERASED_CALL = "The call, or the case that it replayed, has been erased."
GROUP_PROSE = ("cause", "change", "where")
_NO_CASES = "Its cases were forgotten, or their calls erased."
_NO_CAUSE = "The case that gave its cause was forgotten, or its call erased."


def of_cases(store: Store, cases: Sequence[Case]) -> Sequence[Case]:
    """Another contact may have a fact with the same words, so the case's call decides."""
    if not (facts := tombstones.forgotten_facts(store)):
        return cases
    recallers = tombstones.among(store, tombstones.RECALLER, (case.source_call for case in cases))
    return [
        Case.from_wire(facts.without(case.wire) | {"name": case.name})
        if case.source_call in recallers
        else case
        for case in cases
    ]


def of_call(store: Store, call: Call) -> Call:
    if call.entries and tombstones.among(store, tombstones.CALL, [call.id]):
        return Call(call.id, call.env, unreadable=ERASED_CALL)
    if tombstones.among(store, tombstones.RECALLER, [call.id]):
        return replace(call, entries=tombstones.forgotten_facts(store).without(call.entries))
    return call


def gone_facts_in(store: Store, call: Call) -> list[LoggedFact]:
    """Those that were forgotten, or that went with the call that taught them."""
    if not (logged := list(facts_in(call))):
        return []
    ids = tombstones.among(store, tombstones.FACT, (fact.id for fact in logged))
    teachers = tombstones.among(store, tombstones.CALL, (fact.taught_by for fact in logged))
    forgotten = tombstones.forgotten_facts(store)
    return [
        fact
        for fact in logged
        if fact.id in ids or fact.taught_by in teachers or (not fact.id and fact.text in forgotten)
    ]


def of_group(store: Store, group: Group, oldest: Case | None) -> Group:
    """The gateway keeps a group's cause and diagnosis after the cases that they quote.

    `oldest` is the oldest case that it still has, whose reason takes their place.
    """
    if not group.size:
        return Group.from_wire(group.wire | {"cause": _NO_CASES, "proposal": None})
    if group.proposal:
        is_gone = tombstones.had_erased_case(store, group.id, group.wire.get("proposed_at") or 0)
    else:
        # Until a diagnosis, the cause is a judge's reason, copied from the first case.
        is_gone = _lost_its_first_case(store, group, oldest)
    wire = group.wire
    if is_gone:
        cause = oldest.broke[0].reason if oldest and oldest.broke else _NO_CAUSE
        wire = wire | {"cause": cause, "proposal": None}
    facts = tombstones.forgotten_facts(store)
    return Group.from_wire(facts.without(wire, GROUP_PROSE))


def _lost_its_first_case(store: Store, group: Group, oldest: Case | None) -> bool:
    if oldest and group.cause in (broke.reason for broke in oldest.broke):
        return False
    has_lost_one = bool(tombstones.all_of(store, f"{tombstones.GROUP}{group.id} "))
    return has_lost_one or inbox.size_of_group(store, group.id) >= group.size


def of_document(store: Store, document: Any) -> Any:
    """A list of calls quotes each one's last words, and a judge's reason."""
    if isinstance(document, dict) and isinstance(document.get("calls"), list):
        return document | {"calls": of_document(store, document["calls"])}
    if not isinstance(document, list):
        return document
    ids = [row.get("call") if isinstance(row, dict) else None for row in document]
    if not any(ids):
        return document
    erased = tombstones.among(store, tombstones.CALL, ids)
    recallers = tombstones.among(store, tombstones.RECALLER, ids)
    facts = tombstones.forgotten_facts(store)
    return [
        _wordless(row) if call in erased else facts.without(row) if call in recallers else row
        for call, row in zip(ids, document, strict=True)
    ]


def _wordless(row: dict[str, Any]) -> dict[str, Any]:
    blanks: dict[str, Any] = {name: None for name in ("outcome", "caller") if name in row}
    if score := row.get("score"):
        blanks["score"] = score | {"reason": None}
    return row | blanks
