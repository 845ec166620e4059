"""The git repository of the demo's project, which gives a proof its "before"."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

AUTHOR = ("-c", "user.name=Maple Clinic", "-c", "user.email=team@maple.test")
GIT_FAILED = (OSError, subprocess.CalledProcessError)


def create_repository(folder: Path, ignored: Iterable[str]) -> None:
    """Commit the folder's files on `main`. It raises one of GIT_FAILED."""
    _run_git(folder, "init", "--template=", "--initial-branch=main")
    (folder / ".git" / "info").mkdir(exist_ok=True)
    (folder / ".git" / "info" / "exclude").write_text("".join(f"{name}\n" for name in ignored))
    _run_git(folder, "add", ".")
    _run_git(folder, *AUTHOR, "commit", "--message", "The agents that the team runs")


def has_own_commits(folder: Path) -> bool:
    """On any branch or in the stash. A repository that cannot be read may have some."""
    if not (folder / ".git").exists():
        return False
    try:
        return _run_git(folder, "--git-dir=.git", "rev-list", "--all", "--reflog", "--count") != "1"
    except GIT_FAILED:
        return True


def _run_git(folder: Path, *words: str) -> str:
    # With no HOME and no GIT_ variable, the user's hooks, signing and ignore rules do not apply.
    variables = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(
        ["git", *words],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    return done.stdout.decode(errors="replace").strip()
