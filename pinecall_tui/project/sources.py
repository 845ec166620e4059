"""Which files an agent may have read and which are its goldens, and whether they have changed."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_text
from pinecall_tui.project.layout import Project
from pinecall_tui.project.walk import NOT_OURS, files_below

_PROGRAM = re.compile(r"\.([mc]?[tj]s|[tj]sx|e?rb|py)")
# What editors, tests and running programs write.
_SCRATCH = re.compile(
    r"[#~].*|.*~|\d+|junit.*\.xml|nohup\.out"
    r"|.*\.(log|pyc|tmp|sw[a-p]|bak|orig|pid|sock|(db|sqlite3?)(-\w+)?)"
)
_NEVER_READ = NOT_OURS | {"test", "tests", "logs", "reports"}

# Each file, with when it was written and its size.
Stamps = dict[Path, tuple[int, int]]


@dataclass(frozen=True)
class Sources:
    """An agent reads more than its code: a prompt, a price list, its `.env`."""

    project: Project
    agent: str
    # Its class file, when that was named.
    file: Path | None = None

    def likely_read(self) -> Stamps:
        """Its folder, `lib/`, and whatever at the project's top its code names."""
        root, agents = self.project.root, self.project.agents()
        shared = (path for path in _children(root / "agents") if path.name not in agents)
        unnamed = [path for path in (*_children(root), *shared) if path.name != "agents"]
        stamps, named = self._dotenvs(), [self._home, root / "lib"]
        while named:
            found = _stamps(_files_in(named, _NEVER_READ | {"dist"}))
            stamps |= found
            programs = (item for item in found.items() if is_program(item[0]))
            words = set[str]().union(*(_words_in(*program) for program in programs))
            named = [path for path in unnamed if _name_in_code(path) in words]
            unnamed = [path for path in unnamed if path not in named]
        return stamps

    def possibly_read(self) -> Stamps:
        """The whole project but for its tests. A restart is cheap, and a stale result is not."""
        return self._dotenvs() | _stamps(_files_in([self.project.root, self._home], _NEVER_READ))

    @property
    def _home(self) -> Path:
        return self.file.parent if self.file else self.project.root / "agents" / self.agent

    def _dotenvs(self) -> Stamps:
        folders = (self.project.root, self._home)
        files = (file for folder in folders for file in folder.glob(".env*"))
        return _stamps(
            file for file in filter(os.path.isfile, files) if not _SCRATCH.fullmatch(file.name)
        )


def is_program(path: PurePath) -> bool:
    return bool(_PROGRAM.fullmatch(path.suffix))


def is_scratch(name: str) -> bool:
    return bool(_SCRATCH.fullmatch(name))


def code_saved_at(project: Project, agent: str) -> float:
    """When the newest of its files was written; 0 for an agent that is not in the project."""
    stamps = Sources(project, agent).likely_read() if agent in project.agents() else {}
    return max((written / 1e9 for written, _ in stamps.values()), default=0.0)


def golden_stamps(paths: Iterable[Path]) -> Stamps:
    """Of files, and of the JSON files below folders."""
    return _stamps(
        file
        for path in paths
        for file in files_below(path)
        if file == path or file.suffix.lower() == ".json"
    )


def changed_files(before: Stamps, after: Stamps) -> set[Path]:
    return {path for path, _ in before.items() ^ after.items()}


def _children(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[!.]*") if path.name not in _NEVER_READ]


def _files_in(paths: Iterable[Path], skipped: frozenset[str]) -> Iterator[Path]:
    files = (file for path in paths for file in files_below(path, skipped=skipped))
    return (file for file in files if not _SCRATCH.fullmatch(file.name))


def _name_in_code(path: Path) -> str:
    """A module is imported without its suffix."""
    return path.stem if is_program(path) else path.name


@lru_cache(maxsize=4096)
def _words_in(file: Path, _stamp: tuple[int, int]) -> frozenset[str]:
    """Both `prompt.txt` and `prompt`."""
    try:
        text = read_text(file, errors="replace")
    except Problem:
        return frozenset()
    return frozenset([*re.findall(r"[\w-]+", text), *re.findall(r"\w[\w.-]*\w", text)])


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps = {}
    for file in files:
        with contextlib.suppress(OSError):
            stat = file.stat()
            stamps[file] = (stat.st_mtime_ns, stat.st_size)
    return stamps
