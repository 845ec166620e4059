"""What was typed into a form and not saved: a private file for each, which erasure can remove."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import make_private_folder, read_json, write_text
from pinecall_tui.store import written_files
from pinecall_tui.store.files import Store
from pinecall_tui.store.written_files import Quotes


def _path(store: Store, key: str) -> Path:
    name = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:24]
    return store.data_folder / "forms" / f"{name}.json"


def read_draft(store: Store, key: str) -> dict[str, str]:
    with suppress(Problem):  # there is none
        if isinstance(typed := read_json(_path(store, key)), dict):
            return {name: text for name, text in typed.items() if isinstance(text, str)}
    return {}


def keep_draft(store: Store, key: str, typed: dict[str, str], quotes: Quotes | None) -> bool:
    """False when the disk cannot take it. With nothing typed, the draft is removed."""
    path, text = _path(store, key), json.dumps(typed, ensure_ascii=False)
    try:
        if not typed:
            path.unlink(missing_ok=True)
            return True
        make_private_folder(store.data_folder)
        make_private_folder(path.parent)
        if quotes:
            written_files.write(store, path, text, quotes)
        else:
            write_text(path, text, mode=0o600)
    except (Problem, OSError):
        return False
    return True
