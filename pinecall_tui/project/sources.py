"""Which files are an agent's code and which its goldens, and whether they have changed."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import files_at
from pinecall_tui.project.layout import Project

_CODE = re.compile(r"\.([mc]?[tj]s|[tj]sx|e?rb|py|jinja|j2|json|ya?ml|md)")
_NOT_CODE = frozenset(
    ["node_modules", "dist", "test", "docs", "venv", "__pycache__", "vendor", "logs", "reports"]
)
# Hidden files, and the locks and drafts of editors.
_SCRATCH = (".", "#", "~")

# Each file, with when it was written and its size.
Stamps = dict[Path, tuple[int, int]]


def code_folders(project: Project, agent: str, file: Path | None = None) -> list[Path]:
    return [file.parent if file else project.root / "agents" / agent, project.root / "lib"]


def code_stamps(folders: Iterable[Path]) -> Stamps:
    return _stamps(file for folder in folders for file in _code_in(folder))


def code_saved_at(project: Project, agent: str) -> float:
    """When the newest of its files was written; 0 for an agent that is not in the project."""
    stamps = code_stamps(code_folders(project, agent)) if agent in project.agents() else {}
    return max((written / 1e9 for written, _ in stamps.values()), default=0.0)


def golden_stamps(paths: Iterable[Path]) -> Stamps:
    """Of files, and of the files directly inside folders."""
    return _stamps(file for path in paths for file in _goldens_at(path))


def changed_files(before: Stamps, after: Stamps) -> set[Path]:
    return {path for path, _ in before.items() ^ after.items()}


def _code_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NOT_CODE and name[0] != "."]
        files = (Path(parent, name) for name in names if not name.startswith(_SCRATCH))
        yield from (file for file in files if _CODE.fullmatch(file.suffix))


def _goldens_at(path: Path) -> list[Path]:
    try:
        return files_at(path, (".json",))
    except Problem:
        return []


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps = {}
    for file in files:
        with contextlib.suppress(OSError):
            stat = file.stat()
            stamps[file] = (stat.st_mtime_ns, stat.st_size)
    return stamps
