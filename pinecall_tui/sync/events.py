"""The events that live sync emits, from its own threads."""

from typing import NamedTuple

from pinecall_tui.models.cases.decisions import Decision
from pinecall_tui.models.wire.log import Entry

SYNCING = "syncing"
LIVE = "live"
OFFLINE = "offline"
KEY_REFUSED = "key refused"
CANNOT_STORE = "cannot store"


class Status(NamedTuple):
    state: str = SYNCING
    # When the gateway last answered, if it does not now.
    since: float | None = None
    problem: str | None = None


class StoreChanged(NamedTuple):
    pass


class Flushed(NamedTuple):
    """What became of some decisions."""

    sent: list[Decision]
    # A colleague had already decided the same, so there was nothing to send.
    agreed: list[Decision]
    conflicts: list[Decision]
    refused: list[Decision]
    # The gateway failed on these alone. They stay unsent, and are tried again.
    failed: list[Decision]

    def __bool__(self) -> bool:
        return bool(self.sent or self.agreed or self.conflicts or self.refused or self.failed)


class Heard(NamedTuple):
    """An entry of the gateway's feed."""

    env: str
    entry: Entry


class Fired(NamedTuple):
    """Monitors have fired, and no instance has notified the user yet."""

    sentences: list[str]


class FoundStranded(NamedTuple):
    """Decisions were left on this computer under another address or key."""

    sentences: list[str]


class Crashed(NamedTuple):
    error: Exception


Event = Status | StoreChanged | Flushed | Heard | Fired | FoundStranded | Crashed
