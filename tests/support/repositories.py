"""Scratch git repositories, which read none of the developer's git settings."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_git_settings(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def git(folder, *words):
    settings = ["user.name=Ana", "user.email=ana@example.com", "protocol.file.allow=always"]
    options = [word for setting in settings for word in ("-c", setting)]
    done = subprocess.run(
        ["git", "-C", folder, *options, *words], capture_output=True, text=True, check=False
    )
    assert not done.returncode, done.stderr
    return done.stdout.strip()


def write(folder, files):
    """A Path makes a link."""
    for name, content in files.items():
        (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            file.symlink_to(content)
        else:
            file.write_text(content)


def commit(folder, files=None):
    write(folder, files or {})
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Change")
    return git(folder, "rev-parse", "HEAD")


def new_repository(folder, files=None, branch="main"):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--initial-branch", branch)
    commit(folder, files)
    return folder


def snapshot(folder):
    """Every file below it, git's own too, with its content or its link."""
    files = (Path(place, name) for place, _, names in os.walk(folder) for name in names)
    return {
        file: file.readlink() if file.is_symlink() else file.read_bytes()
        for file in files
        if "__pycache__" not in file.parts
    }
