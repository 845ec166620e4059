"""The demo's folders, its install, its ports, its project and its reset."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.demo import folders, install
from pinecall_tui.demo.project import ensure_project, retire_project
from pinecall_tui.demo.server.state import State
from pinecall_tui.demo.services import SERVER, forget_data

AGENT = Path("agents/front-desk/agent.py")


@pytest.fixture
def gateway_home(tmp_path, monkeypatch):
    monkeypatch.setenv(folders.GATEWAY_HOME_VARIABLE, str(tmp_path / "gateway"))
    return tmp_path / "gateway"


def test_a_folder_that_others_can_write_to_is_refused(gateway_home):
    gateway_home.mkdir()
    gateway_home.chmod(0o777)
    with pytest.raises(Problem, match="Other users can write"):
        install.install_gateway(print)


def test_roots_database_goes_when_its_demo_has_gone(gateway_home, tmp_path, monkeypatch):
    monkeypatch.setattr(folders.os, "geteuid", lambda: 0)
    monkeypatch.setattr(folders, "make_gateway_home", lambda: gateway_home)
    databases = {}
    for name in ("kept", "deleted"):
        (tmp_path / name).mkdir()
        databases[name] = folders.database_folder(tmp_path / name)
        databases[name].mkdir()
    shutil.rmtree(tmp_path / "deleted")
    folders.drop_orphan_databases()
    assert [name for name, folder in databases.items() if folder.exists()] == ["kept"]


def test_with_no_python_to_be_had_the_error_says_what_to_install(gateway_home, monkeypatch):
    monkeypatch.setattr(install, "find_python", lambda: None)
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_PYTHON_INSTALL_DIR", str(gateway_home / "pythons"))
    steps = []
    with pytest.raises(Problem, match=r"python3\.13 is on the PATH"):
        install.install_gateway(steps.append)
    assert f"about {install.DOWNLOAD_MB} MB" in steps[0]


def test_a_taken_port_moves_and_the_others_stay(tmp_path):
    first = State()
    first.choose_ports(voice=False)
    first.save(tmp_path)
    later = State.load(tmp_path)
    with socket.create_server(("127.0.0.1", first.ports["model"])):
        later.choose_ports(voice=False)
    assert later.ports["model"] != first.ports["model"]
    assert (later.url, later.secrets) == (first.url, first.secrets)
    assert (tmp_path / "state.json").stat().st_mode & 0o077 == 0


def test_a_reset_names_the_old_keys_and_survives_a_damaged_file(tmp_path):
    state = State(keys={"admin": "pc_live_old"})
    state.choose_ports(voice=False)
    state.save(tmp_path)
    assert [(old.url, old.key) for old in forget_data(tmp_path)] == [(state.url, "pc_live_old")]
    (tmp_path / "state.json").write_text("{")
    assert forget_data(tmp_path) == []
    assert State.load(tmp_path) is None


def test_edits_to_the_project_outlive_a_start_and_a_reset(tmp_path):
    project, environment = tmp_path / "project", Path(sys.prefix)
    ensure_project(project, tmp_path / "an environment that has gone")
    (project / AGENT).write_text("edited")
    ensure_project(project, environment)
    assert (project / ".venv").readlink() == environment
    assert (retire_project(project) / AGENT).read_text() == "edited"
    ensure_project(project, environment)
    assert "class FrontDesk" in (project / AGENT).read_text()
    assert retire_project(project) is None
    assert not project.exists()
    assert environment.exists()


def git(project, *words):
    author = ["-c", "user.name=Ana", "-c", "user.email=ana@maple.test"]
    plain = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", *author, *words], cwd=project, env=plain, text=True)


def test_the_project_is_one_commit_on_main_whatever_the_users_git_does(tmp_path, monkeypatch):
    config = tmp_path / ".config" / "git"
    config.mkdir(parents=True)
    (config / "ignore").write_text("*.json\n")
    (config / "config").write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    ensure_project(project := tmp_path / "project", Path(sys.prefix))
    assert git(project, "log", "--format=%D").splitlines() == ["HEAD -> main"]
    assert git(project, "status", "--porcelain") == ""
    assert not (tmp_path / "elsewhere").exists()


def test_a_project_made_without_git_keeps_its_edits_uncommitted_once_git_is_there(
    tmp_path, monkeypatch
):
    project = tmp_path / "project"
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        ensure_project(project, Path(sys.prefix))
        assert not (project / ".git").exists()
        (project / AGENT).write_text("edited")
        ensure_project(project, Path(sys.prefix))
    ensure_project(project, Path(sys.prefix))
    assert (project / AGENT).read_text() == "edited"
    assert git(project, "status", "--porcelain") == f" M {AGENT}\n"


def test_a_reset_keeps_a_project_whose_edits_are_only_in_git(tmp_path):
    ensure_project(project := tmp_path / "project", Path(sys.prefix))
    (project / AGENT).write_text("edited")
    git(project, "stash")
    assert git(retire_project(project), "show", f"stash:{AGENT}") == "edited"


def test_a_start_ends_what_a_killed_supervisor_left_and_nothing_else(tmp_path):
    script = """if True:
        import json, pathlib, subprocess, psutil
        from server.processes import Processes
        ours, stranger = (subprocess.Popen(["cat"], stdin=subprocess.PIPE) for _ in range(2))
        record = {ours.pid: psutil.Process(ours.pid).create_time(), stranger.pid: 1.0}
        pathlib.Path("processes.json").write_text(json.dumps(record))
        Processes(pathlib.Path()).end_leftovers()
        print(psutil.pid_exists(ours.pid), psutil.pid_exists(stranger.pid))
    """
    (tmp_path / "server").symlink_to(SERVER)
    python = install.python_of(install.install_gateway(print))
    alive = subprocess.check_output([python, "-c", script], cwd=tmp_path, text=True)
    assert alive.split() == ["False", "True"]
