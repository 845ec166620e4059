"""Which judges broke each call, and its settings' version: names and numbers, no caller's words."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import JUDGES, VERSION
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store


class Fact(NamedTuple):
    call: str
    name: str
    # How long the call's log was then. Judging it again makes it longer.
    last_seq: int
    value: Any


def facts_of(store: Store, rows: Iterable[CallRow]) -> defaultdict[str, dict[str, Any]]:
    """From a call's newest case where it has one, and from what was asked of the gateway."""
    by_id, facts = {row.id: row for row in rows}, defaultdict[str, dict[str, Any]](dict)
    ids = [json.dumps(list(by_id))]
    of_cases = f"""select source_call, json_extract(body, '$.broke', '$.source_version')
        from cases where json_valid(body)
        and seq in (select max(seq) from cases where source_call {IN_LIST} group by source_call)"""
    for call, picked in store.cache.rows(of_cases, ids):
        broke, version = json.loads(picked)
        # A case keeps the first verdicts, which another judging may have replaced.
        if any(judgment.get("reason") == by_id[call].reason for judgment in broke or ()):
            facts[call][JUDGES] = [judgment["judge"] for judgment in broke]
        if version:
            facts[call][VERSION] = version
    asked = f"select call, name, last_seq, value from call_facts where call {IN_LIST}"
    for call, name, last_seq, stored in store.cache.rows(asked, ids):
        value = store.cache.parsed(stored)
        is_current = last_seq >= (by_id[call].wire.get("last_seq") or 0)
        if (is_current or (name == VERSION and value)) and (value or name not in facts[call]):
            facts[call][name] = value
    return facts


def save_facts(store: Store, facts: Iterable[Fact]) -> None:
    rows = [fact._replace(value=json.dumps(fact.value)) for fact in facts]
    with store.cache.transaction() as connection:
        connection.executemany(
            "insert or replace into call_facts (call, name, last_seq, value) values (?, ?, ?, ?)",
            rows,
        )
