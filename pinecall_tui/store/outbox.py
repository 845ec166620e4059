"""Decisions that the gateway does not have yet, in the order they were made."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pinecall_tui.models.cases.decisions import SENDING, WAITING, Decision, Verdict
from pinecall_tui.store.files import Store

_COLUMNS = (
    "case_id, agent, env, group_id, seen_status, seen_by, status, wrong_judges, note, not_before,"
    " state, found_status, found_by, problem"
)
_VALUES = f"({', '.join('?' * len(_COLUMNS.split()))})"
_INSERT = f"insert into outbox ({_COLUMNS}) values {_VALUES}"


def _row_of(decision: Decision) -> tuple[object, ...]:
    verdict = decision.verdict
    return (
        *(
            decision.case_id,
            decision.agent,
            decision.env,
            decision.group,
            decision.seen_status,
            decision.seen_by,
        ),
        *(verdict.status, json.dumps(verdict.wrong_judges), verdict.note),
        *(
            decision.not_before,
            decision.state,
            decision.found_status,
            decision.found_by,
            decision.problem,
        ),
    )


def _decision_of(store: Store, row: Any) -> Decision:
    case_id, agent, env, group, seen_status, seen_by, status, judges, note, *rest = row
    verdict = Verdict(status, tuple(store.state.parsed(judges)), note)
    return Decision(case_id, agent, env, group, seen_status, seen_by, verdict, *rest)


def decisions(store: Store) -> list[Decision]:
    if 0 < store.state.found_version() < store.state.version:
        store.prepare_state()
    rows = store.state.rows(f"select {_COLUMNS}, id from outbox order by id")
    return [_decision_of(store, row) for row in rows]


def add(store: Store, made: Iterable[Decision]) -> list[Decision]:
    """On disk when this returns. A new decision settles the case's old conflict or refusal."""
    store.prepare_state()
    added = []
    with store.state.transaction() as connection:
        for decision in made:
            connection.execute(
                "delete from outbox where case_id = ? and state not in (?, ?)",
                (decision.case_id, WAITING, SENDING),
            )
            added.append(
                replace(decision, id=connection.execute(_INSERT, _row_of(decision)).lastrowid or 0)
            )
    return added


def move_all(source: Store, target: Store, actor: str) -> int:
    """Into another outbox, to be sent by `actor`; how many. A kill never loses or doubles one."""
    target.prepare_state()
    has_it = "select 1 from outbox where case_id = ? and status = ? and not_before = ?"
    with source.state.transaction() as taking:
        rows = taking.execute(f"select {_COLUMNS}, id from outbox order by id").fetchall()
        with target.state.transaction() as adding:
            for decision in _made_by(actor, [_decision_of(source, row) for row in rows]):
                key = (decision.case_id, decision.verdict.status, decision.not_before)
                if not adding.execute(has_it, key).fetchone():
                    adding.execute(_INSERT, _row_of(decision))
        taking.execute("delete from outbox")
    return len(rows)


def _made_by(actor: str, made: list[Decision]) -> Iterator[Decision]:
    """One that follows an unsent one on its case will find the new sender as the decider."""
    unsent = set[str]()
    for decision in made:
        yield replace(decision, seen_by=actor) if decision.case_id in unsent else decision
        if decision.state == WAITING:
            unsent.add(decision.case_id)


def withdraw(store: Store, ids: Iterable[int]) -> set[int]:
    """Remove those that cannot have arrived, and say which these were."""
    store.prepare_state()
    delete = "delete from outbox where id = ? and state != ?"
    with store.state.transaction() as connection:
        return {
            decision_id
            for decision_id in ids
            if connection.execute(delete, (decision_id, SENDING)).rowcount
        }


def discard(store: Store, decision: Decision) -> bool:
    """False while it is on its way, and once it has arrived. One that keeps failing may go."""
    delete = "delete from outbox where id = ? and (state != ? or problem is not null)"
    with store.state.transaction() as connection:
        return bool(connection.execute(delete, (decision.id, SENDING)).rowcount)


def claim(store: Store, decision: Decision) -> bool:
    """Mark it as on its way. False when it was taken back first."""
    return update(store, replace(decision, state=SENDING, problem=None))


def update(store: Store, decision: Decision) -> bool:
    """For the flusher alone. False when it was taken back first."""
    sql = f"update outbox set ({_COLUMNS}) = {_VALUES} where id = ?"
    with store.state.transaction() as connection:
        return bool(connection.execute(sql, (*_row_of(decision), decision.id)).rowcount)


def reschedule(store: Store, decision: Decision, not_before: float, problem: str | None) -> None:
    """Its state stays, since the gateway may or may not have it."""
    sql = "update outbox set not_before = ?, problem = coalesce(?, problem) where id = ?"
    with store.state.transaction() as connection:
        connection.execute(sql, (not_before, problem, decision.id))


def remove(store: Store, decision: Decision) -> None:
    with store.state.transaction() as connection:
        connection.execute("delete from outbox where id = ?", (decision.id,))
