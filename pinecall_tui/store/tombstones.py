"""What has gone, by id or fingerprint alone. The gateway still sends some of it, so every write
of callers' words looks here first."""

import json
import time
from collections.abc import Iterable

from pinecall_tui.models.memory.forgotten import FactFilter
from pinecall_tui.store.files import Store

# Each kind is a prefix of its keys.
CALL = ""
CASE = "case "
# A case of a test call that we removed. No real caller spoke in it.
THROWAWAY = "throwaway "
# `<group> <when the erased case was born>`.
GROUP = "group "
FACT = "fact "
FINGERPRINT = "fingerprint "
# A call that recalled or taught a forgotten fact.
RECALLER = "recaller "
# `<a call or a case> <a chat that said its lines again>`. Noted early: the chat goes when it does.
COPY = "copy "


def add(store: Store, kind: str, keys: Iterable[str], at: float = 0) -> None:
    if rows := [(kind + key, max(time.time(), at)) for key in keys]:
        store.prepare_state()
        with store.state.transaction() as connection:
            connection.executemany(
                "insert or replace into erasures (key, erased_at) values (?, ?)", rows
            )


def among(store: Store, kind: str, keys: Iterable[str | None], since: float = 0) -> set[str]:
    sql = (
        "select value from json_each(?) join erasures on erasures.key = ? || value"
        " where erased_at >= ?"
    )
    return {key for (key,) in store.state.rows(sql, [json.dumps(list(keys)), kind, since])}


def all_of(store: Store, kind: str) -> dict[str, float]:
    sql = "select key, erased_at from erasures where key >= ?1 and key < ?1 || char(127)"
    return {key.removeprefix(kind): at for key, at in store.state.rows(sql, [kind])}


def add_copy(store: Store, sources: Iterable[str], chat_call: str) -> None:
    add(store, COPY, (f"{source} {chat_call}" for source in sources))


def copies_of(store: Store, sources: Iterable[str]) -> set[str]:
    """The chats that stepped into these calls or cases, and those that stepped into them."""
    links, gone = [key.split() for key in all_of(store, COPY)], set(sources)
    copies = set[str]()
    while more := {chat for source, chat in links if source in gone or source in copies} - copies:
        copies |= more
    return copies


def forgotten_facts(store: Store) -> FactFilter:
    return FactFilter(all_of(store, FINGERPRINT))


def add_lost_case(store: Store, group_id: str, born_at: float, diagnosed_at: float) -> None:
    # The gateway's clock may be ahead of ours.
    add(store, GROUP, [f"{group_id} {born_at}"], max(born_at, diagnosed_at))


def had_erased_case(store: Store, group_id: str, moment: float) -> bool:
    """Whether what was written about the group at that moment may quote a case that has gone."""
    lives = all_of(store, f"{GROUP}{group_id} ")
    return any(float(born_at) <= moment <= erased_at for born_at, erased_at in lives.items())
