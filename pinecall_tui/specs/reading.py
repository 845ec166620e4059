"""Finding spec files, and reading one."""

from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.specs import Spec
from pinecall_tui.specs.choice import parse_judge

__all__ = ["is_spec_file", "parse_judge", "project_spec_files", "read_spec", "spec_files"]

_USUAL_FOLDERS = (
    "agents/*/test/specs", "agents/*/specs", "agent/specs", "test/*/specs", "test/specs", "specs",
)  # fmt: skip


def is_spec_file(path: Path) -> bool:
    """Whether a file that someone named is a spec: any YAML file is."""
    return path.suffix.lower() in (".yaml", ".yml")


def spec_files(path: Path) -> list[Path]:
    """The file itself if it is a spec, or a folder's `*.spec.yaml` and `*.spec.yml`, by name."""
    try:
        if not path.is_dir():
            return [path] if is_spec_file(path) else []
        return sorted(filter(_is_listed, path.iterdir()))
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def project_spec_files(project_root: Path) -> list[Path]:
    """The specs in every place where a project usually keeps them."""
    places = (sorted(project_root.glob(f"{folder}/*")) for folder in _USUAL_FOLDERS)
    return [file for place in places for file in place if _is_listed(file)]


def read_spec(path: Path) -> Spec:
    """A wrong file raises a Problem that names it and the line."""
    from pinecall_tui.specs.fields import build_spec  # brings PyYAML

    return build_spec(path)


def _is_listed(path: Path) -> bool:
    # Editors and macOS leave hidden twins, such as `.#a.spec.yaml` and `._a.spec.yaml`.
    name = path.name.lower()
    return name.endswith((".spec.yaml", ".spec.yml")) and name[0] != "." and not path.is_dir()
