"""The user's own copy of the demo's agents."""

import shutil
import tempfile
from pathlib import Path

TEMPLATE = Path(__file__).with_name("template")
GENERATED = ("__pycache__", ".venv", ".pinecall")


def ensure_project(folder: Path, environment: Path) -> None:
    """Copy the template unless it has been, and lend the copy the environment that has the SDK."""
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / folder.name
            # Not its modes: the template may be read-only.
            for name, content in _read_files(TEMPLATE).items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            draft.rename(folder)
    link = folder / ".venv"
    if link.is_symlink() and link.readlink() != environment:
        link.unlink()
    if not link.exists():
        link.symlink_to(environment)


def retire_project(folder: Path) -> Path | None:
    """Make way for a new copy. One that was edited is kept: this says where."""
    if not folder.exists():
        return None
    if _read_files(folder) == _read_files(TEMPLATE):
        shutil.rmtree(folder)
        return None
    return folder.replace(tempfile.mkdtemp(prefix=f"{folder.name}-edited-", dir=folder.parent))


def _read_files(folder: Path) -> dict[Path, bytes]:
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        name: (folder / name).read_bytes()
        for name in names
        if not set(name.parts).intersection(GENERATED)
    }
