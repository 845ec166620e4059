"""The store of one person, in one org, on one gateway."""

import contextlib
import hashlib
import json
from pathlib import Path

from pinecall_tui.core import paths
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import make_private_folder, read_json, write_text
from pinecall_tui.core.text import slug_of
from pinecall_tui.models.identity import Identity
from pinecall_tui.models.wire.accounts import WhoAmI
from pinecall_tui.store import schema
from pinecall_tui.store.database import Database

CACHE_VERSION = 4
STATE_VERSION = 2


class Store:
    def __init__(self, cache_folder: Path, data_folder: Path) -> None:
        self.cache = Database(cache_folder / "cache.db", CACHE_VERSION, is_disposable=True)
        self.state = Database(data_folder / "state.db", STATE_VERSION, is_disposable=False)
        self.cache_folder = cache_folder
        self.data_folder = data_folder
        self.recordings_folder = cache_folder / "recordings"

    @classmethod
    def of(cls, url: str, identity: Identity) -> "Store":
        return cls.named(f"{slug_of(identity.slug)}-{store_id(url, identity)}")

    @classmethod
    def named(cls, name: str) -> "Store":
        return cls(paths.cache_folder() / "orgs" / name, paths.data_folder() / "orgs" / name)

    def prepare(self) -> None:
        """Build or migrate whatever is not current. Only then is SQLModel imported."""
        self.prepare_state()
        if not self.cache.is_ready:
            # With their calls forgotten, no erasure would find the recordings.
            schema.migrations.rebuild_cache(self.cache, [self.marks_folder, self.recordings_folder])

    def prepare_state(self) -> None:
        if self.state.found_version() < self.state.version:
            schema.migrations.migrate_state(self.state)

    def close(self) -> None:
        self.cache.close()
        self.state.close()

    # When something was last read is a file's date, so that a sync that finds nothing new
    # writes nothing to the cache.
    @property
    def marks_folder(self) -> Path:
        return self.data_folder / "fetched"

    def mark_of(self, *name: str) -> Path:
        return self.marks_folder / _digest(*name)

    def mark_fetched(self, *name: str) -> None:
        with contextlib.suppress(OSError):
            make_private_folder(self.marks_folder)
            self.mark_of(*name).touch(mode=0o600)

    def fetched_at(self, *name: str) -> float | None:
        try:
            return self.mark_of(*name).stat().st_mtime
        except OSError:
            return None


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:24]


def store_id(url: str, identity: Identity) -> str:
    """The end of its folder's name."""
    return _digest(url, identity.org, identity.actor)


def identities_folder() -> Path:
    return paths.data_folder() / "identities"


def identity_file(credentials: Credentials) -> Path:
    return identities_folder() / f"{_digest(credentials.url, credentials.key)}.json"


def recall_identity(credentials: Credentials) -> Identity | None:
    """Who this key was when it was last seen, so that its store is found offline."""
    try:
        return Identity.from_wire(read_json(identity_file(credentials)))
    except (Problem, KeyError, TypeError):
        return None


def remember_identity(credentials: Credentials, wire: WhoAmI) -> Identity:
    identity = Identity.from_wire(wire)
    # With its store's id, so that the store's owner is known after the address has changed.
    text = json.dumps({**wire, "store": store_id(credentials.url, identity)})
    path = identity_file(credentials)
    with contextlib.suppress(OSError):
        if path.read_bytes() == text.encode():
            return identity
    # A verb that needs no store still works where nothing can be written.
    with contextlib.suppress(Problem):
        write_text(path, text, mode=0o600)
    return identity
