"""The results of specs. The gateway has their calls, but only this file has the verdicts."""

import json
from collections.abc import Collection
from dataclasses import asdict, replace

from pinecall_tui.core.text import Json
from pinecall_tui.models.specs.spec import SpecResult, Tokens, ToolUse, Turn
from pinecall_tui.store import tombstones
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store

# For each environment.
MOST_KEPT = 500
_PROSE = ("summary", "greeting", "said", "reply")
ERASED = "The call was erased, and its words with it."


def spec_results(store: Store, env: str, *, limit: int = MOST_KEPT) -> list[SpecResult]:
    """Newest first. Each one's `file` is a whole path."""
    rows = store.state.rows(
        "select body from spec_results where env = ? order by started_at desc, id desc limit ?",
        [env, limit],
    )
    return [_result_of(store.state.parsed(body)) for (body,) in rows]


def save_result(store: Store, result: SpecResult) -> None:
    store.prepare_state()
    with store.state.transaction() as connection:
        if connection.execute("select 1 from erasures where key = ?", [result.call]).fetchone():
            result = _without_words(result)
        connection.execute(
            "insert into spec_results (env, started_at, call, body) values (?, ?, ?, ?)",
            [result.env, result.started_at, result.call, json.dumps(asdict(result))],
        )
        connection.execute(
            "delete from spec_results where id in (select id from spec_results where env = ?"
            " order by started_at desc, id desc limit -1 offset ?)",
            [result.env, MOST_KEPT],
        )


def erase_words(store: Store, calls: Collection[str]) -> None:
    """The outcomes of these calls stay."""
    sought = f"select id, body from spec_results where call {IN_LIST}"
    if not (rows := store.state.rows(sought, [json.dumps([*calls])])):
        return
    with store.state.transaction() as connection:
        for row, body in rows:
            left = asdict(_without_words(_result_of(store.state.parsed(body))))
            connection.execute(
                "update spec_results set call = null, body = ? where id = ?",
                [json.dumps(left), row],
            )


def remove_forgotten_facts(store: Store, calls: Collection[str]) -> None:
    sought = f"select id, body from spec_results where call {IN_LIST}"
    facts = tombstones.forgotten_facts(store)
    for row, body in store.state.rows(sought, [json.dumps([*calls])]):
        left = json.dumps(facts.without(store.state.parsed(body), _PROSE))
        with store.state.transaction() as connection:
            connection.execute("update spec_results set body = ? where id = ?", [left, row])


def _without_words(result: SpecResult) -> SpecResult:
    # A judge's summary quotes the call.
    return replace(result, summary=ERASED, greeting="", turns=(), call=None)


def _result_of(body: Json) -> SpecResult:
    turns = tuple(
        Turn(turn["said"], turn["reply"], tuple(ToolUse(**tool) for tool in turn["tools"]))
        for turn in body["turns"]
    )
    tokens, notices = Tokens(**body["tokens"]), tuple(body["notices"])
    return replace(SpecResult(**body), turns=turns, tokens=tokens, notices=notices)
