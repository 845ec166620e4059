"""The files below a folder of the user's."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import files_at, is_listed, real_path

# Installed or generated, and large.
NOT_OURS = frozenset(["node_modules", "venv", "__pycache__", "vendor", "site-packages"])
# Among tests, `vendor` may well be a subject.
NOT_TESTS = NOT_OURS - {"vendor"}
# What editors, merges and systems leave behind, what was switched off, and notes and scripts.
_NO_TEST = re.compile(
    r"(\._|\.?#|~\$).*|.*~|.*\.(sw.|bak|backup|old|orig|rej|save|te?mp|disabled|off|skip|example"
    r"|md|py|rb|sh|[cm]?[jt]sx?)",
    re.IGNORECASE,
)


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


def misnamed_files(top: Path, endings: tuple[str, ...]) -> Iterator[Path]:
    """Those below a folder of tests that are not read: hidden, or with another ending.

    A hidden folder is a tool's, and `a.json.1` beside `a.json` is a copy.
    """
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(
            name for name in subfolders if name[0] != "." and name not in NOT_TESTS
        )
        read = [name for name in names if is_listed(Path(name), endings)]
        for name in sorted(names):
            if not (_NO_TEST.fullmatch(name) or name.lstrip(".").startswith(tuple(read))):
                yield Path(folder, name)
