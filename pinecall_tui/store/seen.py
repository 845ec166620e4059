"""Which cases the user has seen, and when they last looked. Both outlive the cache."""

import contextlib
import json
from collections.abc import Collection

from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.store import inbox
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store

_LOOKED = "last-looked"


def unseen_ids(store: Store) -> set[str]:
    waiting = inbox.ids_with_status(store, PENDING)
    return waiting - seen_among(store, waiting)


def seen_among(store: Store, case_ids: Collection[str]) -> set[str]:
    sql = f"select case_id from seen_cases where case_id {IN_LIST}"
    return {case_id for (case_id,) in store.state.rows(sql, [json.dumps(list(case_ids))])}


def mark_seen(store: Store, case_ids: Collection[str]) -> None:
    store.prepare_state()
    with store.state.transaction() as connection:
        connection.executemany(
            "insert or ignore into seen_cases (case_id) values (?)", zip(case_ids)
        )


def last_looked(store: Store) -> float | None:
    """When the app was last closed, so it stays the same while it is open. None before that."""
    try:
        return (store.data_folder / _LOOKED).stat().st_mtime
    except OSError:
        return None


def mark_looked(store: Store) -> None:
    with contextlib.suppress(OSError):
        (store.data_folder / _LOOKED).touch(mode=0o600)
