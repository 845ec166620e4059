"""Outside the demo, nothing needs Linux. These stand in for the other systems."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pinecall_tui
from pinecall_tui.actions.settings.knowledge_draft import Draft

PACKAGE = Path(pinecall_tui.__file__).parent
POSIX_ONLY = re.compile(
    r"\b(?:import|from) (?:fcntl|pty|tty|termios|resource|pwd|grp)\b"
    r"|\bos\.(?:fork|killpg|nice|setsid|get[e]?[ug]id|fchmod|chown|mkfifo|uname|O_NONBLOCK)\b"
    r"|\bSIG(?:KILL|HUP|QUIT|WINCH|STOP|TSTP|CONT|ALRM|PIPE|CHLD|USR\d)\b"
    r"|add_signal_handler|preexec_fn|pass_fds|select\.select|AF_UNIX"
    r"|[\"']/(?:proc|bin|tmp|dev)\b|[\"']bin/|%-[dmHI]"
)
LOCALE_DEPENDENT = re.compile(r"text=True|\.read_text\(\)|\.write_text\(|\bopen\(\"[rwa]\"\)")


def functions_that_ask_the_system(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and "sys.platform" in ast.unparse(node):
            yield range(node.lineno, node.end_lineno + 1)


def test_what_only_posix_has_is_used_after_asking_and_every_encoding_is_named():
    violations = []
    for path in PACKAGE.rglob("*.py"):
        if path.is_relative_to(PACKAGE / "demo"):
            continue
        source = path.read_text("utf-8")
        for found in (*POSIX_ONLY.finditer(source), *LOCALE_DEPENDENT.finditer(source)):
            number = source.count("\n", 0, found.start()) + 1
            guarded = functions_that_ask_the_system(source) if found.re is POSIX_ONLY else ()
            if not any(number in lines for lines in guarded):
                violations.append(f"{path.relative_to(PACKAGE)}:{number}: {found[0]}")
    assert violations == []


@pytest.mark.parametrize("flags", [["--headless"], ["--headless", "--reset"]])
def test_on_windows_the_demo_says_where_it_runs(cli, monkeypatch, flags):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "pinecall_tui.demo.services", None)  # it needs fcntl
    ran = cli("demo", *flags)
    assert (ran.code, "under WSL" in ran.err) == (2, True)


def test_on_windows_an_editor_keeps_its_backslashes(monkeypatch):
    started = []
    monkeypatch.setenv("VISUAL", r'"C:\Program Files\edit.exe" --wait C:\notes')
    monkeypatch.setattr("shutil.which", lambda _: None)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(
        subprocess,
        "run",
        lambda argv, **_: started.extend(argv) or subprocess.CompletedProcess(argv, 0),
    )
    Draft(Path("a.md")).edit()
    assert started == [r"C:\Program Files\edit.exe", "--wait", r"C:\notes", Path("a.md")]


def test_a_pipe_gets_utf_8_whatever_the_code_page():
    Path("价格.json").write_text('{"name": "año 价格", "turns": [{"say": "hi"}]}', "utf-8")
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    argv = [sys.executable, "-m", "pinecall_tui", "test", "--list", "."]
    ran = subprocess.run(argv, env=os.environ | narrow, capture_output=True, check=False)
    assert "año 价格" in ran.stdout.decode(), ran.stderr
