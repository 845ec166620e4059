"""The versions of settings that were saved from here, and the saves that were cut short.

Where our folder cannot be written a save still goes ahead, without these records.
"""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import make_private_folder, read_json, write_text
from pinecall_tui.store.files import Store

_UNCHECKED, _OURS = ".unchecked", ".ours"


@dataclass(frozen=True)
class Save:
    agent: str
    corner: str
    number: int


def _folder(store: Store) -> Path:
    return store.data_folder / "saves"


def _path(store: Store, save: Save, suffix: str) -> Path:
    return _folder(store) / f"{quote(save.agent, safe='')}-{save.corner}-{save.number}{suffix}"


@contextmanager
def one_at_a_time(store: Store) -> Iterator[None]:
    """So that a save that is on its way is never taken for one that was cut short."""
    with ExitStack() as stack:
        with suppress(OSError):
            make_private_folder(store.data_folder)
            make_private_folder(_folder(store))
            stack.enter_context(FileLock(_folder(store) / "lock", mode=0o600))
        yield


def begin(store: Store, save: Save) -> None:
    with suppress(Problem):
        write_text(_path(store, save, _UNCHECKED), json.dumps(asdict(save)), mode=0o600)


def end(store: Store, save: Save) -> None:
    with suppress(OSError):
        _path(store, save, _UNCHECKED).unlink()


def unchecked(store: Store) -> list[Save]:
    found = []
    for path in _folder(store).glob(f"*{_UNCHECKED}"):
        with suppress(Problem):  # it has just ended
            found.append(Save(**read_json(path)))
    return found


def note_ours(store: Store, save: Save) -> None:
    with suppress(Problem):
        write_text(_path(store, save, _OURS), "", mode=0o600)


def is_ours(store: Store, save: Save) -> bool:
    return _path(store, save, _OURS).exists()
