"""Taking the decisions that were left under another address or key into this outbox."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from pinecall_tui.store import outbox
from pinecall_tui.store.engine import locked
from pinecall_tui.store.stranded import Stranded, find_stranded
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.flush import seconds_until_due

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
