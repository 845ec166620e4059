"""Reading cases and groups from the cache, as the gateway last told them."""

import json
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

from pinecall_tui.models.cases.case import PENDING, Case, Group, Headline
from pinecall_tui.models.cases.listing import Seqs, SortField
from pinecall_tui.models.query import Query
from pinecall_tui.store import documents
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store

_ROWS_A_READ = 500
_HEADLINE = ("name", "agent", "status", "created_at", "broke[0].judge", "broke[0].reason")


def _wires(store: Store, sql: str, parameters: Sequence[object]) -> list[Any]:
    bodies = ",".join(row[0] for row in store.cache.rows(sql, parameters))
    return store.cache.parsed(f"[{bodies}]") or []


def _cases(store: Store, clause: str, *parameters: object) -> list[Case]:
    sql = f"select '[' || body || ',' || json_quote(cited) || ']' from cases where {clause}"
    return [Case.from_wire(wire, cited) for wire, cited in _wires(store, sql, parameters)]


def _and_agent(agent: str | None) -> tuple[str, list[object]]:
    return (" and cases.agent = ?", [agent]) if agent else ("", [])


def seqs_with_status(store: Store, status: str, agent: str | None = None) -> Seqs:
    """Newest first."""
    scope, values = _and_agent(agent)
    sql = f"select json_group_array(seq) from cases where status = ?{scope}"
    return _newest_first(store.cache.value(sql, [status, *values]))


def _newest_first(joined: str | None) -> Seqs:
    """One string rather than 50,000 rows: several times quicker to bring into Python."""
    return array("q", sorted(json.loads(joined or "[]"), reverse=True))


def seqs_by(store: Store, field: SortField, status: str, agent: str | None) -> dict[str, Seqs]:
    """The cases of each judge, or of each agent, newest first. An index has all that it reads."""
    scope, values = _and_agent(agent)
    sql = f"""select {field}, json_group_array(seq) from cases
        indexed by cases_by_status_and_{field} where status = ?{scope} group by {field}"""
    return {key: _newest_first(joined) for key, joined in store.cache.rows(sql, [status, *values])}


def sort_keys(store: Store, field: SortField, seqs: Iterable[int]) -> dict[int, str]:
    sql = f"select seq, {field} from cases where seq {IN_LIST}"
    return dict(store.cache.rows(sql, [json.dumps(list(seqs))]))


def matching_seqs(
    store: Store,
    query: Query,
    *,
    status: str | None = None,
    agent: str | None = None,
    limit: int = -1,
) -> Seqs:
    """The newest cases that match the query's words and filters."""
    terms = _terms_of(query) + ([f"status: {_phrase(status)}"] if status else [])
    scope, values = _and_agent(agent)
    values.insert(0, _first_seq(query))
    sql = f"select seq from cases where seq >= ?{scope} order by seq desc limit ?"
    if terms:
        join = " cross join cases on seq = case_words.rowid" if agent else ""
        sql = (
            f"select case_words.rowid from case_words{join} where case_words match ?"
            f" and case_words.rowid >= ?{scope} order by case_words.rowid desc limit ?"
        )
        values.insert(0, " AND ".join(terms))
    return array("q", (row[0] for row in store.cache.rows(sql, [*values, limit])))


def is_match(store: Store, query: Query, seq: int) -> bool:
    terms = " AND ".join(_terms_of(query))
    sql = "select 1 from case_words where case_words match ? and rowid = ?"
    return seq >= _first_seq(query) and (not terms or bool(store.cache.rows(sql, (terms, seq))))


def _first_seq(query: Query) -> int:
    return int((query.since or 0) * 1_000_000)


def _terms_of(query: Query) -> list[str]:
    named = [*(("words", word) for word in query.words), *query.filters]
    return [
        "(" + " OR ".join(_term(column, value) for value in values.split(",")) + ")"
        for column, values in named
    ]


def _term(column: str, value: str) -> str:
    """By its start, but version 1 is not version 12."""
    return f"{column}: {_phrase(value)}{' *' * (column != 'version')}"


def _phrase(tokens: str) -> str:
    return '"' + tokens.replace('"', " ") + '"'


def search_cases(store: Store, query: Query, agent: str | None = None) -> list[Case]:
    """Every match, newest first."""
    seqs = matching_seqs(store, query, agent=agent)
    found = cases_at(store, seqs)
    ordered = (found[seq] for seq in seqs if seq in found)
    return [case for case in ordered if query.statuses is None or case.status in query.statuses]


def cases_at(store: Store, seqs: Iterable[int]) -> dict[int, Case]:
    sql = "select '[' || seq || ',' || body || ',' || json_quote(cited) || ']' from cases"
    rows = _wires(store, f"{sql} where seq {IN_LIST}", [json.dumps(list(seqs))])
    return {seq: Case.from_wire(wire, cited) for seq, wire, cited in rows}


def places_of(store: Store, ids: Iterable[str]) -> dict[str, tuple[int, str, str]]:
    """The seq, status and agent of each of these cases that is cached."""
    sql = f"select id, seq, status, agent from cases where id {IN_LIST}"
    return {row[0]: row[1:] for row in store.cache.rows(sql, [json.dumps(list(ids))])}


def case_by_id(store: Store, case_id: str) -> Case | None:
    return next(iter(_cases(store, "id = ?", case_id)), None)


def cases_named(store: Store, name: str, agent: str | None = None) -> list[Case]:
    scope, values = _and_agent(agent)
    stored = name.encode(errors="replace").decode()
    return _cases(store, f"name = ?{scope}", stored, *values)


def case_of_call(store: Store, call: str) -> Case | None:
    return next(iter(_cases(store, "source_call = ? limit 1", call)), None)


def without_case(store: Store, call_ids: Iterable[str]) -> list[str]:
    """A case that was written from a part of a call names that call only in its golden."""
    if not (unborn := [call for call in call_ids if case_of_call(store, call) is None]):
        return []
    sql = """select json_extract(body, '$.golden.promoted_from') from cases
        where source_call is null and json_valid(body)"""
    written_from = {row[0] for row in store.cache.rows(sql)}
    return [call for call in unborn if call not in written_from]


def all_cases(store: Store, *, status: str | None = None, agent: str | None = None) -> list[Case]:
    """In the gateway's order: by agent, the waiting first, newest first."""
    scope, values = _and_scope(status, agent)
    return _cases(store, f"true{scope} order by agent, status != ?, seq desc", *values, PENDING)


def headlines(store: Store, *, status: str | None, agent: str | None) -> list[Headline]:
    """SQLite picks the few fields out, in a third of the time that reading whole cases takes."""
    scope, values = _and_scope(status, agent)
    # As JSON, in which half a surrogate pair survives. Damage is left for `parsed` to find.
    fields = ", ".join(f"'$.{path}'" for path in _HEADLINE)
    sql = f"""select case when not json_valid(body) then '?' else printf('[%s,%d,%d,%s]',
        json_extract(body, {fields}), json_array_length(body, '$.broke'), seq,
        json_quote(cited)) end
        from cases where true{scope}"""
    rows = _wires(store, sql, values)
    # The few that no judge gave a reason for are read whole.
    whole = cases_at(store, (seq for picked, _, seq, _ in rows if not picked[-1]))
    return [
        whole[seq].headline if seq in whole else Headline._make([*picked, cited or reason, judges])
        for (*picked, reason), judges, seq, cited in rows
    ]


def _and_scope(status: str | None, agent: str | None) -> tuple[str, list[object]]:
    scope, values = _and_agent(agent)
    return (f"{scope} and status = ?", [*values, status]) if status else (scope, values)


def tallies(store: Store) -> dict[tuple[str, str], int]:
    """How many cases each status and agent has."""
    rows = store.cache.rows("select status, agent, count(*) from cases group by status, agent")
    return {(status, agent): number for status, agent, number in rows}


def known_agents(store: Store) -> list[str]:
    running = documents.documents(store, documents.AGENTS).values()
    return sorted({agent for _, agent in tallies(store)}.union(*running))


def first_judges(store: Store) -> set[str]:
    return {judge for (judge,) in store.cache.rows("select distinct judge from cases") if judge}


def case_names(store: Store, limit: int = 1000) -> list[str]:
    """The newest."""
    sql = "select name from cases order by seq desc limit ?"
    return [row[0] for row in store.cache.rows(sql, [limit])]


def cases_of_group(store: Store, group_id: str, *other_ids: str, limit: int = -1) -> list[Case]:
    """The waiting first, newest first."""
    order = "order by status != ?2, seq desc"
    # Chosen by their numbers first, so that a large group's bodies are not all read.
    clause = f"seq in (select seq from cases where group_id {IN_LIST} {order} limit ?3) {order}"
    return _cases(store, clause, json.dumps([group_id, *other_ids]), PENDING, limit)


def cases_since(store: Store, agent: str, moment: float, *, mentioning: str) -> list[Case]:
    """Newest first. `mentioning` is a name that the case has somewhere, such as a judge's."""
    clause = "seq >= ? and agent = ? and instr(body, ?) order by seq desc limit ?"
    return _cases(store, clause, int(moment * 1e6), agent, json.dumps(mentioning), _ROWS_A_READ)


def all_cases_since(store: Store, agent: str, moment: float) -> list[Case]:
    """Newest first."""
    return _cases(store, "seq >= ? and agent = ? order by seq desc", int(moment * 1e6), agent)


def waiting_by_group(store: Store) -> dict[str, set[str]]:
    sql = "select group_id, id from cases where status = ? and group_id is not null"
    waiting: dict[str, set[str]] = {}
    for group_id, case_id in store.cache.rows(sql, [PENDING]):
        waiting.setdefault(group_id, set()).add(case_id)
    return waiting


def all_groups(store: Store, agent: str | None = None) -> list[Group]:
    """The open ones first, newest first."""
    sql = "select body from groups where ?1 is null or agent = ?1 order by status != ?2, since desc"
    return [Group.from_wire(wire) for wire in _wires(store, sql, [agent, PENDING])]


def group_by_id(store: Store, group_id: str) -> Group | None:
    wires = _wires(store, "select body from groups where id = ?", [group_id])
    return Group.from_wire(wires[0]) if wires else None


def bodies_of(store: Store, ids: Iterable[str]) -> dict[str, str]:
    """Cases as they are stored, for telling which have changed."""
    return dict(
        store.cache.rows(f"select id, body from cases where id {IN_LIST}", [json.dumps(list(ids))])
    )


def contains_all(store: Store, cases: Sequence[Case]) -> bool:
    """Whether each of them is cached with the same content."""
    for start in range(0, len(cases), _ROWS_A_READ):
        wanted = {case.id: case.wire for case in cases[start : start + _ROWS_A_READ]}
        found = _wires(
            store, f"select body from cases where id {IN_LIST}", [json.dumps(list(wanted))]
        )
        if wanted != {wire.get("id"): wire for wire in found}:
            return False
    return True


def ids_with_status(store: Store, status: str | None = None) -> set[str]:
    sql = "select id from cases" + (" where status = ?" if status else "")
    return {row[0] for row in store.cache.rows(sql, [status] if status else [])}


def group_bodies(store: Store) -> dict[str, str]:
    return dict(store.cache.rows("select id, body from groups"))


def oldest_of_group(store: Store, group_id: str) -> Case | None:
    return next(iter(_cases(store, "group_id = ? order by seq limit 1", group_id)), None)


def size_of_group(store: Store, group_id: str) -> int:
    """Of its cases, how many are cached."""
    return int(store.cache.value("select count(*) from cases where group_id = ?", [group_id]) or 0)
