"""Recordings in the cache: private files, of which the least recently played leave first."""

import contextlib
import hashlib
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.core.files import make_private_folder
from pinecall_tui.store import documents
from pinecall_tui.store.files import Store

# About ten hours of calls.
MOST_BYTES = 512 * 1024 * 1024
_ABANDONED_AFTER_S = 3600


def _path_of(store: Store, call_id: str) -> Path:
    name = hashlib.sha256(call_id.encode(errors="backslashreplace")).hexdigest()[:32]
    return store.recordings_folder / f"{name}.ogg"


def cached_recording(store: Store, call_id: str) -> Path | None:
    path = _path_of(store, call_id)
    return path if path.is_file() else None


def save_recording(store: Store, call_id: str, chunks: Iterable[bytes]) -> Path:
    """The file takes its name only once it is whole."""
    path, asked_at = _path_of(store, call_id), time.time()
    try:
        make_private_folder(path.parent)
        descriptor, draft = tempfile.mkstemp(".part", path.stem, path.parent)
        try:
            _write_chunks(descriptor, chunks)
            with contextlib.suppress(FileNotFoundError):  # an erasure takes the draft too
                Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise StoreProblem(
            f"The recording cannot be kept in {path.parent}: {error.strerror}. "
            "Check the folder and its free space."
        ) from None
    if asked_at < (documents.document(store, documents.ERASED, call_id) or 0) <= time.time():
        drop_recordings(store, [call_id])
        raise StoreProblem(f"{call_id} was erased while its recording was being fetched.")
    _make_room(path)
    return path


def _write_chunks(descriptor: int, chunks: Iterable[bytes]) -> None:
    with open(descriptor, "wb") as file:
        for chunk in chunks:
            if file.tell() + len(chunk) > MOST_BYTES:
                raise StoreProblem(
                    f"The recording is over the limit of {MOST_BYTES >> 20} MiB. "
                    "Play it in the web console."
                )
            file.write(chunk)


def _make_room(newest: Path) -> None:
    # Another process may be clearing the same files.
    with contextlib.suppress(OSError):
        files = {path: path.stat() for path in newest.parent.iterdir() if path != newest}
        total = newest.stat().st_size
        for path, found in sorted(files.items(), key=lambda pair: -pair[1].st_mtime):
            total += found.st_size
            is_abandoned = time.time() - found.st_mtime > _ABANDONED_AFTER_S
            if is_abandoned if path.suffix == ".part" else total > MOST_BYTES:
                path.unlink(missing_ok=True)


def drop_recordings(store: Store, call_ids: Iterable[str]) -> None:
    """With whatever an interrupted download left of them."""
    names = tuple(_path_of(store, call_id).stem for call_id in call_ids)
    with store.cache.explained():
        for path in store.recordings_folder.glob("*"):
            if path.name.startswith(names):
                path.unlink(missing_ok=True)
