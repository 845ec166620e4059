"""The copy runs the base's own code in the project's environment, or is refused."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.project import base_copies, git_copy, installed
from pinecall_tui.project.git_change import read_change
from tests.support.needs import need
from tests.support.repositories import (
    commit,
    git,
    new_repository,
    own_git_settings,  # noqa: F401
    snapshot,
    write,
)

PYTHON, NODE = "agents/desk/agent.py", "agents/desk/agent.mjs"
SITE = f".venv/lib/python{sysconfig.get_python_version()}/site-packages"
IGNORED = {".gitignore": ".venv\nnode_modules\n.env\ndist\nlocal*\n"}


def output_at_base(root, file):
    before = read_change(root, root / file, None).before
    with git_copy.copy_of(before) as copy:
        launch = git_copy.launch_of(before, copy, "desk", {})
        done = subprocess.run(
            launch.command,
            cwd=launch.folder,
            env=os.environ | launch.variables,
            capture_output=True,
            text=True,
            check=False,
        )
    assert not done.returncode, done.stderr
    return done.stdout.split()


def test_the_copy_is_private_and_whole_and_leaves_no_trace(tmp_path):
    library = new_repository(tmp_path / "library", {"prices.py": "old"})
    root = tmp_path / "project"
    files = {
        PYTHON: "old",
        ".gitattributes": "agents export-ignore",
        "inside.txt": root / PYTHON,
        "outside": Path("../library"),
    }
    new_repository(root, IGNORED | files)
    git(root, "submodule", "add", library, "lib")
    git(root, "config", "core.splitIndex", "true")
    commit(root)
    write(root, {PYTHON: "new", "lib/prices.py": "new", "added.py": "", ".env": "A=1"})
    write(root, {"fresh/local.csv": "1", "fresh/new.csv": "", ".pinecall/.gitignore": "*"})
    untouched = snapshot(root)
    with git_copy.copy_of(read_change(root, root / PYTHON, None).before) as copy:
        base_copies.remove_abandoned_copies()
        names = (PYTHON, "lib/prices.py", "inside.txt", "outside/prices.py")
        assert [(copy / name).read_text() for name in names] == ["old"] * 4
        assert [(copy / name).read_text() for name in (".env", "fresh/local.csv")] == ["A=1", "1"]
        absent = ("added.py", "fresh/new.csv", ".pinecall", ".git")
        assert not [name for name in absent if (copy / name).exists()]
        assert copy.parents[1].stat().st_mode & 0o777 == 0o700
    assert not copy.parents[1].exists()
    assert snapshot(root) == untouched


def test_a_copy_whose_owner_was_killed_is_removed_but_not_what_it_shared(tmp_path):
    write(tmp_path, {".venv/kept": ""})
    write(copy := base_copies.copies_folder() / "copy-1", {"lock": "", ".venv": tmp_path / ".venv"})
    base_copies.remove_abandoned_copies()
    assert (copy.exists(), (tmp_path / ".venv/kept").exists()) == (False, True)


def test_python_imports_the_bases_packages_however_they_are_installed(tmp_path, monkeypatch):
    modules = {
        "lib.plain": "lib/plain.py",
        "by_path.inner": "src/by_path/inner.py",
        "by_finder.inner": "libs/by_finder/inner.py",
        "by_link": "libs/by_link.py",
        "by_variable": "more/by_variable.py",
    }
    agent = "\n".join(f"import {name}" for name in (*modules, "local_settings"))
    agent += "\ntry:\n    import added\nexcept ImportError:\n    print('absent')"
    old = dict.fromkeys(modules.values(), "print('old')") | {"libs/by_finder/__init__.py": ""}
    root = new_repository(tmp_path, IGNORED | old | {PYTHON: agent})
    write(root, dict.fromkeys([*modules.values(), "src/added.py"], "print('new')"))
    venv.create(root / ".venv", symlinks=True)
    finder = f"""
import sys, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "by_finder":
            return importlib.util.spec_from_file_location(name, "{root}/libs/by_finder/__init__.py")
sys.meta_path.insert(0, Finder())
"""
    installs = {
        "pinecall/serve.py": "import runpy, sys; runpy.run_path(sys.argv[3])",
        "editable.pth": f"{root}/src\nimport finder\n",
        "finder.py": finder,
        "by_link.py": root / "libs/by_link.py",
    }
    write(root / SITE, installs)
    write(root, {"local_settings.py": "print('shared')"})
    monkeypatch.setenv("PYTHONPATH", str(root / "more"))
    assert output_at_base(root, PYTHON) == [*["old"] * len(modules), "shared", "absent"]


def node_workspace(top, main="index.mjs"):
    manifest = json.dumps({"name": "@maple/prices", "main": main})
    files = {
        f"app/{NODE}": 'import "@maple/prices"; import "./local.mjs"',
        "app/agents/desk/own.mjs": "console.log('old')",
        "packages/money/package.json": manifest,
        "packages/money/index.mjs": "console.log('old')",
    }
    new_repository(top, IGNORED | files)
    edits = ("packages/money/index.mjs", "app/agents/desk/own.mjs")
    write(top, dict.fromkeys(edits, "console.log('new')"))
    return top / "app"


def test_node_imports_the_bases_workspace_packages(tmp_path):
    need(shutil.which("node"), "needs Node")
    root = node_workspace(tmp_path)
    installs = {
        "@maple/prices": Path("../../packages/money"),
        "@pinecall/agents/package.json": '{"exports": {"./serve": "./serve.mjs"}}',
        "@pinecall/agents/serve.mjs": "await import(process.argv[4])",
    }
    write(tmp_path / "node_modules", installs)
    write(root, {"agents/desk/local.mjs": 'import "./own.mjs"'})
    assert refusal(root, NODE) is None
    assert output_at_base(root, NODE) == ["old", "old"]


def refusal(root, file):
    change = read_change(root, root / file, None)
    try:
        installed.refuse_if_mixed(change.before, change.changed)
    except Problem as problem:
        return str(problem)
    return None


@pytest.mark.parametrize(
    ("made", "said"),
    [
        ("packages/money/dist/index.js", "it imports packages/money/dist, which git ignores"),
        ("node_modules/@maple/prices/index.js", "node_modules/@maple/prices is a copy"),
    ],
)
def test_a_changed_package_that_node_gets_built_or_copied_is_refused(tmp_path, made, said):
    root = node_workspace(tmp_path, "dist/index.js")
    write(tmp_path, {made: ""})
    assert said in refusal(root, NODE)
    git(tmp_path, "restore", "packages")
    assert refusal(root, NODE) is None


def test_a_changed_package_that_pip_copied_is_refused(tmp_path):
    root = new_repository(tmp_path, IGNORED | {PYTHON: "", "src/prices/table.py": "old"})
    origin = json.dumps({"url": root.as_uri(), "dir_info": {}})
    record = {"direct_url.json": origin, "RECORD": "prices/table.py,,\n"}
    write(root / SITE / "prices-1.dist-info", record)
    write(root, {PYTHON: "new"})
    assert refusal(root, PYTHON) is None
    write(root, {"src/prices/table.py": "new"})
    assert ".venv has its own copy of src/prices/table.py" in refusal(root, PYTHON)


def test_a_full_path_to_a_changed_file_is_refused(tmp_path):
    root = new_repository(tmp_path, IGNORED | {PYTHON: "", "prompts/en.txt": "old"})
    write(root, {".env": f"PROMPTS={root}/prompts\nPYTHON={sys.executable}\n", PYTHON: "new"})
    assert refusal(root, PYTHON) is None
    write(root, {"prompts/en.txt": "new"})
    assert f".env names {root}/prompts by its full path" in refusal(root, PYTHON)
