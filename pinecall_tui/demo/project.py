"""The user's own copy of the demo's agents."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from pinecall_tui.demo.repository import GIT_FAILED, create_repository, has_own_commits

TEMPLATE = Path(__file__).with_name("template")
GENERATED = ("__pycache__", ".venv", ".pinecall")


def ensure_project(folder: Path, environment: Path) -> None:
    """Copy the template unless it has been, and lend the copy the environment that has the SDK."""
    if not (folder / ".git").exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            _copy_template(Path(scratch), folder)
    link = folder / ".venv"
    if link.is_symlink() and link.readlink() != environment:
        link.unlink()
    if not link.exists():
        link.symlink_to(environment)


def retire_project(folder: Path) -> Path | None:
    """Make way for a new copy. One that was edited is kept: this says where."""
    if not folder.exists():
        return None
    if _read_files(folder) == _read_files(TEMPLATE) and not has_own_commits(folder):
        shutil.rmtree(folder)
        return None
    return folder.replace(tempfile.mkdtemp(prefix=f"{folder.name}-edited-", dir=folder.parent))


def _copy_template(scratch: Path, folder: Path) -> None:
    """A folder that is there already gets only the repository, where its edits are uncommitted."""
    draft = scratch / "draft"
    # Not its modes: the template may be read-only.
    for name, content in _read_files(TEMPLATE).items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    try:
        create_repository(draft, GENERATED)
    except GIT_FAILED:  # the demo works without git
        shutil.rmtree(draft / ".git", ignore_errors=True)
    if not folder.exists():
        draft.rename(folder)
        return
    with suppress(OSError):
        (draft / ".git").rename(folder / ".git")


def _read_files(folder: Path) -> dict[Path, bytes]:
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        name: (folder / name).read_bytes()
        for name in names
        if not set(name.parts).intersection((*GENERATED, ".git"))
    }
