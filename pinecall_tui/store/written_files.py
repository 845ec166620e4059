"""Files outside the store that quote calls: reproductions, briefs, reports, saved recordings.

Write each one with `write`. We then know where it is, and remove it when what it quotes is erased.
"""

import hashlib
import json
import os
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.core.files import (
    OWN_FOLDER,
    make_private_folder,
    own_folder_of,
    read_json,
    real_path,
    write_text,
)
from pinecall_tui.store import tombstones
from pinecall_tui.store.files import Store


@dataclass(frozen=True)
class Quotes:
    # Each call with the environment in which we can read it, so that sync can ask whether it is
    # still there. None for one that may be a colleague's, which would look erased.
    calls: Mapping[str, str | None] = field(default_factory=dict)
    cases: Sequence[str] = ()
    # Groups whose cause or diagnosis it has.
    groups: Sequence[str] = ()


@dataclass(frozen=True)
class WrittenFile:
    path: str
    quotes: Quotes
    written_at: float
    # Outside `.pinecall/` the name may come to be used for something else, so we remove only what
    # we wrote. None inside it.
    digest: str | None


def write(store: Store, path: Path, text: str, quotes: Quotes, *, mode: int = 0o600) -> bool:
    """False when what it quotes has been erased meanwhile, and so no file is left."""
    with suppress(StoreProblem):  # a report is still owed when the store cannot be used
        store.prepare_state()
        if tombstones.among(store, tombstones.RECALLER, quotes.calls):
            text = tombstones.forgotten_facts(store).without(text)
    # The record comes first, so that a kill leaves no file that we do not know of.
    digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
    written = _record(store, path, quotes, time.time(), digest)
    write_text(path, text, mode=mode)
    with suppress(StoreProblem, OSError):
        if _quotes_erased(store, written):
            _remove(store, written)
            return False
    return True


def track(store: Store, path: Path, quotes: Quotes) -> None:
    """For a file that is there already."""
    with suppress(OSError):
        _record(store, path, quotes, path.stat().st_mtime, _digest_of(path))


def is_tracked(store: Store, path: Path) -> bool:
    return _record_path(store, str(real_path(path))).exists()


def tracked(store: Store) -> Iterator[WrittenFile]:
    for path in _records_folder(store).glob("*.json"):
        with suppress(Problem):  # another process has just removed it
            kept = read_json(path)
            yield WrittenFile(**kept | {"quotes": Quotes(**kept["quotes"])})


def quoted_cases(store: Store, before: float) -> set[str]:
    """The cache may have been built again since, and so never have had them."""
    files = (written for written in tracked(store) if written.written_at < before)
    return {case_id for written in files for case_id in written.quotes.cases}


def remove_erased(store: Store) -> list[str]:
    """A sentence for each file that could not be removed. The next call tries it again."""
    faults = []
    for written in tracked(store):
        try:
            if _quotes_erased(store, written):
                _remove(store, written)
        except OSError as error:
            faults.append(
                f"{written.path} quotes an erased call, and cannot be removed: {error.strerror}. "
                "Remove it yourself."
            )
    return faults


def remove_forgotten_facts(store: Store, calls: Collection[str]) -> None:
    facts = tombstones.forgotten_facts(store)
    for written in tracked(store):
        if written.quotes.calls.keys().isdisjoint(calls):
            continue
        path = Path(written.path)
        # It may be a recording, or have gone.
        with suppress(OSError, UnicodeDecodeError):
            text = path.read_bytes().decode()
            if _is_ours(written) and (left := facts.without(text)) != text:
                write_text(path, left, mode=path.stat().st_mode & 0o777)
                _save(store, replace(written, digest=written.digest and _digest_of(path)))


def _quotes_erased(store: Store, written: WrittenFile) -> bool:
    quotes, written_at = written.quotes, written.written_at
    return bool(
        tombstones.among(store, tombstones.CALL, quotes.calls)
        or tombstones.among(store, tombstones.CASE, quotes.cases, since=written_at)
        or any(tombstones.had_erased_case(store, group, written_at) for group in quotes.groups)
    )


def _remove(store: Store, written: WrittenFile) -> None:
    path = Path(written.path)
    with suppress(FileNotFoundError, NotADirectoryError):
        if _is_ours(written):
            path.unlink()
    if written.digest is None and path.parent.name != OWN_FOLDER:
        with suppress(OSError):
            path.parent.rmdir()
    # A file is named after its case, and so after what the caller said.
    _record_path(store, written.path).unlink(missing_ok=True)


def _is_ours(written: WrittenFile) -> bool:
    path = Path(written.path)
    return path.is_file() and written.digest in (None, _digest_of(path))


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _record(store: Store, path: Path, quotes: Quotes, at: float, digest: str) -> WrittenFile:
    is_in_own_folder = own_folder_of(path) is not None
    written = WrittenFile(str(real_path(path)), quotes, at, None if is_in_own_folder else digest)
    # Where our own folder cannot be written, nothing is synced either.
    with suppress(Problem, OSError):
        _save(store, written)
    return written


def _save(store: Store, written: WrittenFile) -> None:
    make_private_folder(store.data_folder)
    make_private_folder(_records_folder(store))
    write_text(_record_path(store, written.path), json.dumps(asdict(written)), mode=0o600)


def _records_folder(store: Store) -> Path:
    return store.data_folder / "written"


def _record_path(store: Store, path: str) -> Path:
    return _records_folder(store) / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:32]}.json"
