"""The files below a folder of the user's."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import files_at, real_path

# Installed or generated, and large.
NOT_OURS = frozenset(["node_modules", "venv", "__pycache__", "vendor", "site-packages"])


def files_below(
    path: Path, *, skipped: Collection[str] = NOT_OURS, strict: bool = False
) -> Iterator[Path]:
    """By name, through links, without hidden ones. A path that is no folder is taken as a file.

    A folder that cannot be read is passed over, or with `strict` is a Problem.
    """
    pending, seen = [path], set()
    while pending:
        current = pending.pop()
        if not os.path.isdir(current):  # noqa: PTH112 (Path's raises on a folder that is locked)
            yield current
        elif (real := real_path(current)) not in seen:
            seen.add(real)
            try:
                children = files_at(current, ("",))
            except Problem:
                if strict:
                    raise
                continue
            pending += (child for child in reversed(children) if child.name not in skipped)
