"""One person's connection: who they are, their store and project, and what is in view."""

import copy
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pinecall_tui import gateway, store
from pinecall_tui.core.config import Config, load_config
from pinecall_tui.core.credentials import Credentials, find_credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import PRODUCTION, SANDBOX, Identity
from pinecall_tui.store import documents
from pinecall_tui.store.files import Store, recall_identity, remember_identity
from pinecall_tui.sync.context import SyncContext

if TYPE_CHECKING:
    from pinecall_tui.gateway.client import Gateway
    from pinecall_tui.project.layout import Project


class Session:
    """Opening one touches neither the network nor a heavy import; each part loads on first use."""

    def __init__(
        self,
        credentials: Credentials,
        config: Config,
        env: str,
        agent: str | None,
        folder: Path | None = None,
    ) -> None:
        self.credentials = credentials
        self.config = config
        self.env = env
        # None means all of the org's agents.
        self.agent = agent
        self._folder = folder or Path.cwd()
        # None until this key has been seen by the gateway once.
        self.known_identity = recall_identity(credentials)

    @classmethod
    def open(
        cls,
        *,
        env: str = SANDBOX,
        agent: str | None = None,
        credentials: Credentials | None = None,
        folder: Path | None = None,
    ) -> "Session":
        found = credentials or find_credentials()
        if found.wanted_org:
            # Rare, and signing in has imports that would slow every verb.
            found = import_module("pinecall_tui.actions.login").key_for_org(found)
        if env == PRODUCTION and found.key.startswith("pc_test_"):
            raise Problem("This key is a sandbox server's token. Drop --prod, or use another key.")
        return cls(found, load_config(), env, agent, folder)

    def pinned_to(self, env: str) -> "Session":
        """The same connection, kept in one environment wherever the app turns meanwhile."""
        pinned = copy.copy(self)
        pinned.env, pinned.store, pinned.home_gateway = env, self.store, self.home_gateway
        return pinned

    @cached_property
    def project(self) -> "Project":
        """Looked for on first use, since a verb such as `cases list` never needs it."""
        layout = import_module("pinecall_tui.project.layout")
        found: Project = layout.Project.around(self._folder)
        return found

    @cached_property
    def home_gateway(self) -> "Gateway":

        return gateway.client.Gateway(self.credentials.url, self.credentials.key)

    @property
    def gateway(self) -> "Gateway":
        return self.home_gateway.in_env(self.env)

    @property
    def identity(self) -> Identity:
        """As last seen. Only a key that was never seen costs a request."""
        return self.known_identity or self.identify()

    def identify(self) -> Identity:
        """Ask the gateway, since a role or an access can change at any time."""

        before = self.known_identity
        now = self.known_identity = remember_identity(
            self.credentials, gateway.accounts.whoami(self.home_gateway)
        )
        if before not in (None, now) and self.store.cache.is_ready:
            store.writes.forget_unreadable(self.store)
        return now

    @cached_property
    def store(self) -> Store:
        return Store.of(self.credentials.url, self.identity)

    @property
    def sync_context(self) -> SyncContext:
        return SyncContext(
            self.credentials,
            self.home_gateway,
            self.store,
            self.identity,
            self.config,
            self._folder,
        )

    def name_of(self, member: str | None) -> str:
        """Only an admin's key can read colleagues' names."""
        if member == self.identity.actor:
            return "you"
        names = documents.document(self.store, documents.MEMBERS) or {}
        if member is None or not member.startswith(("m_", "k_")):
            return member or "a colleague"
        kind = "a colleague" if member.startswith("m_") else "a server's token"
        return str(names.get(member) or f"{kind} ({member})")

    def close(self) -> None:
        if "home_gateway" in vars(self):
            self.home_gateway.close()
        if "store" in vars(self):
            self.store.close()
