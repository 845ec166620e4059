"""What one store of an org knows to have gone leaves its other stores too."""

from pinecall_tui.models.runs.redaction import is_alias
from pinecall_tui.store import erasure, forgetting, run_erasure, tombstones
from pinecall_tui.store.files import Store

# This key is there until the taken ones are acted on, so that a kill leaves no words behind.
_UNFINISHED = "unfinished "


def take_erasures(store: Store, source: Store) -> bool:
    """The gateway goes on sending forgotten facts and erased cases' runs, to any new store."""
    known = tombstones.all_of(store, "")
    new = {key: at for key, at in tombstones.all_of(source, "").items() if key not in known}
    new.pop(_UNFINISHED, None)
    if not new and _UNFINISHED not in known:
        return False
    store.prepare()
    with store.state.transaction() as connection:
        connection.executemany(
            "insert or ignore into erasures (key, erased_at) values (?, ?)",
            [*new.items(), (_UNFINISHED, 0)],
        )
    run_erasure.fill_every_part_again(store)
    # Every other kind of key has a space, or is the alias of a case's name.
    calls = [key for key in tombstones.all_of(store, "") if " " not in key and not is_alias(key)]
    erasure.erase_calls(store, calls)
    erasure.unlist_calls(store, calls)
    forgetting.forget_facts(store, (), tombstones.all_of(store, tombstones.RECALLER))
    with store.state.transaction() as connection:
        connection.execute("delete from erasures where key = ?", [_UNFINISHED])
    return True
