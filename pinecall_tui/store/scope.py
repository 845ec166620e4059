"""The scope that the user last chose with `@`, kept for the next launch."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json, write_text
from pinecall_tui.models.identity import ENVIRONMENTS
from pinecall_tui.store.files import Store


class SavedScope(NamedTuple):
    """Where goldens and simulations play is left out, so no launch plays in production unasked."""

    agent: str | None = None
    # Of Calls, Judges, Monitors and Memory. None until the user picks one.
    watched_env: str | None = None


def _path(store: Store) -> Path:
    return store.data_folder / "scope.json"


def saved_scope(store: Store) -> SavedScope:
    with suppress(Problem):  # there is none, or it is damaged
        if isinstance(saved := read_json(_path(store)), dict):
            agent, env = saved.get("agent"), saved.get("watched_env")
            return SavedScope(
                agent if isinstance(agent, str) else None, env if env in ENVIRONMENTS else None
            )
    return SavedScope()


def save_scope(store: Store, scope: SavedScope) -> None:
    write_text(_path(store), json.dumps(scope._asdict()), mode=0o600)
