"""Taking the decisions and labels that were left under another address or key into this store."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.store import inbox, labels, outbox
from pinecall_tui.store.engine import locked
from pinecall_tui.store.files import Store
from pinecall_tui.store.other_stores import other_stores, ownership_of
from pinecall_tui.store.stranded import Stranded, find_stranded
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.flush import seconds_until_due
from pinecall_tui.sync.labels import LOCK

# Whether the user wants to send another person's decisions under their own name.
Agrees = Callable[[Stranded], bool]


class Taken(NamedTuple):
    number: int
    left: list[Stranded]


def take_stranded(context: SyncContext, agrees: Agrees = lambda stranded: False) -> Taken:
    number, left = 0, []
    for stranded in find_stranded(context.credentials.url, context.identity, context.store):
        # An app that is still open on that store may undo what is inside its delay.
        is_due = all(
            decision.has_failed or not decision.is_unsent or not seconds_until_due(decision)
            for decision in stranded.decisions
        )
        is_wanted = is_due and stranded.is_same_org and (stranded.is_own or agrees(stranded))
        if is_wanted and (moved := _move(context, stranded)) is not None:
            number += moved
        else:
            left.append(stranded)
    return Taken(number, left)


def _move(context: SyncContext, stranded: Stranded) -> int | None:
    """None while another program is sending them."""
    source = stranded.store
    with (
        closing(source),
        source.state.explained(is_write=True),
        locked(source.data_folder / "flush.lock", 0) as has_lock,
    ):
        return outbox.move_all(source, context.store, context.identity.actor) if has_lock else None


def take_stranded_labels(context: SyncContext) -> int:
    """Sent ones too, since the gateway never lists them. Another person's labels stay theirs."""
    number = 0
    for other in other_stores(context.store):
        # A damaged store is reported to whoever opens it as their own.
        with suppress(StoreProblem), closing(other):
            if labels.has_any(other) and _is_own(context, other):
                number += _move_labels(other, context.store)
    return number


def _is_own(context: SyncContext, other: Store) -> bool:
    is_shared = not inbox.ids_with_status(context.store).isdisjoint(inbox.ids_with_status(other))
    whose = ownership_of(other, context.credentials.url, context.identity, shares_a_case=is_shared)
    return bool(whose and whose.is_own)


def _move_labels(source: Store, target: Store) -> int:
    """None of them while an app that is open on that store may undo one, or is sending."""
    if any(seconds_until_due(label) for label in labels.unsent(source) if not label.problem):
        return 0
    with source.state.explained(is_write=True), locked(source.data_folder / LOCK, 0) as has_lock:
        return labels.move_all(source, target) if has_lock else 0
