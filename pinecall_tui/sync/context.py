"""What every part of sync works with."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.models.identity import Identity
from pinecall_tui.store.files import Store

if TYPE_CHECKING:
    from pinecall_tui.gateway.client import Gateway


class SyncContext(NamedTuple):
    credentials: Credentials
    # In the key's home environment, which is never refused: cases are the same in both.
    gateway: "Gateway"
    store: Store
    identity: Identity
    config: Config
    # The working folder, whose project may have files that quote erased calls.
    folder: Path | None = None
