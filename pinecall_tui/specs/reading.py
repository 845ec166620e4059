"""Finding spec files, and reading one."""

import os
from itertools import filterfalse
from pathlib import Path

from pinecall_tui.core.files import files_at
from pinecall_tui.models.specs.spec import Spec
from pinecall_tui.specs import parsing

ENDINGS = (".spec.yaml", ".spec.yml")
_NOT_THE_USERS = ("node_modules", "site-packages", "__pycache__")
_USUAL_FOLDERS = (
    "agents/*/test/specs", "agents/*/specs", "agent/specs", "test/*/specs", "test/specs", "specs",
)  # fmt: skip


def spec_files(path: Path) -> list[Path]:
    """The specs in and below a folder of specs; or the file itself, if it is any YAML."""
    # A judge costs money, so `test .` must not play every spec that lies somewhere below.
    return _files_below(path) if path.name == "specs" or _files_in(path) else []


def _files_in(path: Path) -> list[Path]:
    files = filterfalse(os.path.isdir, files_at(path, ENDINGS))
    return [file for file in files if file.suffix.lower() in (".yaml", ".yml")]


def _files_below(path: Path) -> list[Path]:
    return _files_in(path) + [file for folder in _subfolders(path) for file in _files_below(folder)]


def _subfolders(path: Path) -> list[Path]:
    """Not links, which may lead in a circle, nor what tools keep in a project."""
    _, names, _ = next(os.walk(path), ("", [], []))
    folders = (path / name for name in sorted(names) if not name.startswith("."))
    return [
        folder for folder in folders if not (folder.is_symlink() or folder.name in _NOT_THE_USERS)
    ]


def project_spec_folders(project_root: Path) -> list[Path]:
    """Every place where a project usually keeps its specs."""
    return [found for usual in _USUAL_FOLDERS for found in sorted(project_root.glob(usual))]


def project_spec_files(project_root: Path) -> list[Path]:
    return [file for folder in project_spec_folders(project_root) for file in spec_files(folder)]


def read_spec(path: Path, agent: str | None = None) -> Spec:
    """`agent` takes the place of the spec's own. A wrong file raises a Problem with the line."""
    return parsing.fields.build_spec(path, agent)
