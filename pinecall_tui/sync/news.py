"""What live sync tells its listener, from its own threads."""

from dataclasses import dataclass

from pinecall_tui.core.decisions import Decision
from pinecall_tui.core.text import Json

SYNCING = "syncing"
LIVE = "live"
OFFLINE = "offline"
KEY_REFUSED = "key refused"
CANNOT_STORE = "cannot store"


@dataclass(frozen=True)
class Status:
    state: str = SYNCING
    # When the gateway last answered, if it does not now.
    since: float | None = None
    problem: str | None = None


@dataclass(frozen=True)
class StoreChanged:
    pass


@dataclass(frozen=True)
class Flushed:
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


@dataclass(frozen=True)
class Heard:
    """An entry of the gateway's feed."""

    env: str
    entry: Json


@dataclass(frozen=True)
class Fired:
    """Monitors have fired, and no instance has told of it yet."""

    sentences: list[str]


@dataclass(frozen=True)
class Crashed:
    error: Exception


News = Status | StoreChanged | Flushed | Heard | Fired | Crashed
