"""Finding spec files, and reading one."""

import os
from itertools import filterfalse
from pathlib import Path

from pinecall_tui.core.files import files_at, is_listed
from pinecall_tui.models.specs import Spec
from pinecall_tui.specs import parsing

_ENDINGS = (".spec.yaml", ".spec.yml")
_USUAL_FOLDERS = (
    "agents/*/test/specs", "agents/*/specs", "agent/specs", "test/*/specs", "test/specs", "specs",
)  # fmt: skip


def spec_files(path: Path) -> list[Path]:
    """A folder's `*.spec.yaml` and `*.spec.yml`, by name; or the file itself, if it is any YAML."""
    files = filterfalse(os.path.isdir, files_at(path, _ENDINGS))
    return [file for file in files if file.suffix.lower() in (".yaml", ".yml")]


def project_spec_files(project_root: Path) -> list[Path]:
    """The specs in every place where a project usually keeps them."""
    places = (sorted(project_root.glob(f"{folder}/*")) for folder in _USUAL_FOLDERS)
    listed = (file for place in places for file in place if is_listed(file, _ENDINGS))
    return [*filterfalse(os.path.isdir, listed)]


def read_spec(path: Path, agent: str | None = None) -> Spec:
    """`agent` takes the place of the spec's own. A wrong file raises a Problem with the line."""
    return parsing.fields.build_spec(path, agent)
