"""Where the copies of a repository's base are kept, and removing those left behind."""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from pinecall_tui.core import paths


def copies_folder() -> Path:
    return paths.cache_folder() / "base-copies"


def remove_abandoned_copies() -> None:
    """A copy's owner has its lock, which the system frees when the owner is killed."""
    with suppress(OSError):
        if (folder := copies_folder()).exists():
            with FileLock(folder / "lock"):
                for copy in folder.glob("copy-*"):
                    with suppress(OSError), FileLock(copy / "lock", timeout=0):
                        shutil.rmtree(copy)
