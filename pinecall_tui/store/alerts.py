"""Which firings the user was alerted to. Each is a file, so only one instance can claim it."""

import contextlib
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import quote, unquote

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import make_private_folder, read_text, write_text
from pinecall_tui.store.files import Store


def _known(store: Store, name: str) -> Path:
    return store.data_folder / "firings" / quote(name, safe="")


def _claim(store: Store, name: str) -> bool:
    path = _known(store, name)
    with store.state.explained():
        make_private_folder(path.parent)
        try:
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            return False
    return True


def note_first_firings(store: Store, env: str, firings: Iterable[str]) -> None:
    """What had fired before an environment was first read raises no alert."""
    if not _known(store, env).exists():
        for name in (*firings, env):
            _claim(store, name)


def add_alert(store: Store, firing: str, sentence: str) -> bool:
    """True for the first caller alone."""
    if is_new := _claim(store, firing):
        path = store.data_folder / "bell" / _known(store, firing).name
        write_text(path.with_suffix(".txt"), sentence, mode=0o600)
    return is_new


def unseen_alerts(store: Store) -> list[Path]:
    return sorted((store.data_folder / "bell").glob("*.txt"))


def _monitor_of(alert: Path) -> str:
    """A firing is named by its monitor's id and its day."""
    return unquote(alert.stem).partition(" ")[0]


def unseen_monitors(store: Store) -> list[str]:
    return [_monitor_of(path) for path in unseen_alerts(store)]


def mark_seen(store: Store, monitor_ids: Collection[str]) -> list[str]:
    """Mark these monitors' alerts as seen, and return their text."""
    sentences = []
    for path in unseen_alerts(store):
        if _monitor_of(path) not in monitor_ids:
            continue
        # Another instance may be clearing it too.
        with contextlib.suppress(Problem, OSError):
            sentences.append(read_text(path))
            path.unlink()
    return sentences
