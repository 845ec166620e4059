"""Command lines, and a process's life, on stand-ins. test_local_agent.py has the real SDK."""

import json
import os
import shutil
import subprocess
import sys
import venv
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text
from pinecall_tui.project import agent_command, serve_process
from pinecall_tui.project.agent_command import explain_missing_sdk, serve_command
from pinecall_tui.project.serve_process import MOST_LINES, Launch, Output, ServeProcess
from tests.support.stand_in import (
    READY,
    UNTIL_STDIN_ENDS,
    install_node_sdk,
    is_alive,
    write_stand_in,
)
from tests.support.waiting import until

RUBY = ["ruby", "-r", "pinecall", "-e", "exit Pinecall::Serve.main(ARGV)", "--"]
# It never reads stdin, ignores SIGTERM, and has a child that does the same.
STUBBORN = f"""
signal.signal(signal.SIGTERM, signal.SIG_IGN)
print(os.getpid(), subprocess.Popen(["sleep", "60"]).pid)
{READY}
time.sleep(60)
"""


def arguments(file):
    return ["start", "--file", str(file), "--slug", "a", "--console", "--events"]


@contextmanager
def started(command, folder, **variables):
    output = Output()
    process = ServeProcess(Launch("a", command, folder, variables), output)
    try:
        yield process, output
    finally:
        process.stop()


def test_each_language_has_its_command(tmp_path):
    root = tmp_path / "app"
    py, rb, ts = (root / f"agents/a/agent.{suffix}" for suffix in ("py", "rb", "tsx"))
    assert serve_command(root, py, "a") == ["python3", "-m", "pinecall.serve", *arguments(py)]
    python = write_stand_in(root / ".venv/bin/python", "")
    assert serve_command(root, py, "a")[0] == str(python)
    assert "--console" not in serve_command(root, py, "a", takes_calls=True)

    assert serve_command(root, rb, "a") == [*RUBY, *arguments(rb)]
    (root / "Gemfile").touch()
    assert serve_command(root, rb, "a") == ["bundle", "exec", *RUBY, *arguments(rb)]

    with pytest.raises(Problem, match="Run `npm install @pinecall/agents`"):
        serve_command(root, ts, "a")
    above = install_node_sdk(tmp_path, {"types": "./s.d.ts", "import": {"default": "./s.js"}})
    assert serve_command(root, ts, "a") == ["node", str(above / "s.js"), *arguments(ts)]
    entry = str(install_node_sdk(root, "./src/serve.ts") / "src/serve.ts")
    for given, flag in [("", "--inspect"), ("9230", "--inspect=9230"), ("--inspect-brk",) * 2]:
        command = serve_command(root, ts, "a", inspect=given)
        assert command == ["node", flag, "--import", "tsx", entry, *arguments(ts)]
    install_node_sdk(root, None)
    with pytest.raises(Problem, match=r"no \./serve export"):
        serve_command(root, ts, "a")

    for file in (py, rb):
        with pytest.raises(Problem, match="--inspect is Node's"):
            serve_command(root, file, "a", inspect="")
    with pytest.raises(Problem, match="not Python, TypeScript or Ruby"):
        serve_command(root, root / "agent.go", "a")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_linked_sdk_loads_its_own_tsx(tmp_path):
    root, sdk = tmp_path / "app", tmp_path / "my packages/agents"
    for name, text in {
        "package.json": json.dumps({"exports": {"./serve": "./serve.ts"}}),
        "serve.ts": "",
        "node_modules/tsx/package.json": json.dumps({"exports": {".": "./loader.mjs"}}),
        "node_modules/tsx/loader.mjs": "console.log('loaded'); process.exit(0)",
    }.items():
        write_text(sdk / name, text)
    (root / "node_modules/@pinecall").mkdir(parents=True)
    (root / "node_modules/@pinecall/agents").symlink_to(sdk)
    command = serve_command(root, root / "agent.ts", "a")
    assert subprocess.check_output(command, cwd=root, text=True) == "loaded\n"


def test_a_python_agent_on_windows_is_sent_to_wsl(tmp_path, monkeypatch):
    monkeypatch.setattr(agent_command, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(Problem, match="under WSL"):
        serve_command(tmp_path, tmp_path / "agent.py", "a")


@pytest.mark.parametrize(("runtime", "name"), [("node", "agent.ts"), ("ruby", "agent.rb")])
def test_the_runtime_gets_its_arguments_and_the_key_is_never_shown(tmp_path, runtime, name):
    install_node_sdk(tmp_path, "./serve.js")
    key, command = "pc_test_" + "a1" * 20, serve_command(tmp_path, tmp_path / name, "a")
    script = "print(json.dumps(sys.argv[-7:]), os.getcwd(), os.environ['PINECALL_KEY'], sep='\\n')"
    write_stand_in(tmp_path / "bin" / runtime, script + READY + UNTIL_STDIN_ENDS)
    with started(command, tmp_path, PATH=str(tmp_path / "bin"), PINECALL_KEY=key) as (
        agent,
        output,
    ):
        agent.await_ready()
        assert agent.app == "app_1"
    argv, folder, masked = output.lines[:3]
    assert (json.loads(argv), folder) == (arguments(tmp_path / name), str(tmp_path))
    assert masked.startswith("pc_") and key not in masked
    assert not is_alive(agent.pid)
    with pytest.raises(Problem, match=f"{runtime} cannot be run"):
        ServeProcess(Launch("a", command, tmp_path, {"PATH": str(tmp_path)}), Output())


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("sys.exit('agent.rb did not load: oops')", "agent.rb did not load: oops"),
        ("sys.exit('x.ts:1\\nTypeError: no\\n    at new Error\\n\\nNode.js v22')", "TypeError: no"),
        (
            "sys.exit('Traceback\\nValidationError: 1 error\\nllm\\n  is no model')",
            "ValidationError: 1 error llm is no model",
        ),
        ("sys.exit(3)", "it exited with code 3 and printed no error"),
        (
            READY.replace('"agent.configured"', '"error", message="Bad tool."') + UNTIL_STDIN_ENDS,
            "Bad tool",
        ),
    ],
)
def test_a_failure_to_start_is_one_sentence(tmp_path, body, why):
    command = [str(write_stand_in(tmp_path / "sdk", body))]
    with started(command, tmp_path) as (process, _), pytest.raises(Problem) as raised:
        process.await_ready()
    assert str(raised.value) == f"a did not start: {why}."


def test_a_missing_python_sdk_is_named_with_the_install_command(tmp_path):
    venv.create(tmp_path / ".venv", symlinks=True)
    command = serve_command(tmp_path, tmp_path / "agent.py", "a")
    with started(command, tmp_path) as (process, _), pytest.raises(Problem) as raised:
        process.await_ready()
    assert "SDK is not installed. Run `.venv/bin/python -m pip install" in str(raised.value)


@pytest.mark.parametrize(
    ("program", "stderr", "install"),
    [
        ("python3", "No module named pinecall.serve", "python3 -m venv .venv && "),
        ("ruby", "cannot load such file -- pinecall (LoadError)", "gem install pinecall"),
        ("bundle", "cannot load such file -- pinecall (LoadError)", "bundle add pinecall"),
        ("bundle", "Could not find gem 'pinecall' in locally installed gems.", "bundle install"),
        ("bundle", "Could not find a-1.0, pinecall-0.1.0 in locally installed", "bundle install"),
    ],
)
def test_the_install_command_fits_the_project(program, stderr, install):
    assert f"Run `{install}" in explain_missing_sdk([program], stderr)


def test_another_missing_module_is_not_taken_for_the_sdk():
    assert explain_missing_sdk(["python3"], "No module named 'pinecall_helpers'") is None


def test_registered_alone_is_not_ready_and_output_is_bounded_and_clean(tmp_path):
    noise = "for n in range(3000): print(n)\nos.write(1, b'\\x1b[2J\\xff' + b'x' * 9000 + b'\\n')"
    body = READY.replace('tell("agent.configured")', noise) + UNTIL_STDIN_ENDS
    with started([str(write_stand_in(tmp_path / "sdk", body))], tmp_path) as (process, output):
        until(lambda: any(line.endswith("x") for line in output.lines[-1:]))
        with pytest.raises(Problem, match="not configured by the gateway"):
            process.await_ready(0)
    assert len(output.lines) == MOST_LINES
    assert output.lines[-2:] == ["2999", "␛[2J\ufffd".ljust(2000, "x")]


def test_stopping_ends_a_stubborn_agent_and_its_child(tmp_path, monkeypatch):
    monkeypatch.setattr(serve_process, "_DRAIN_S", 0.2)
    with started([str(write_stand_in(tmp_path / "sdk", STUBBORN))], tmp_path) as (process, output):
        process.await_ready()
        pids = output.lines[0].split()
        assert all(map(is_alive, pids))
    until(lambda: not any(map(is_alive, pids)))


def test_nothing_outlives_our_own_kill(tmp_path):
    ours = f"""
import sys
from pinecall_tui.project import serve_process as a
a._DRAIN_S = 0.2
output = a.Output()
launch = a.Launch("a", [{str(write_stand_in(tmp_path / "sdk", STUBBORN))!r}], ".", {{}})
a.ServeProcess(launch, output).await_ready()
print(output.lines[0], flush=True)
sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ours], text=True, env=os.environ, **pipes) as us:
        pids = us.stdout.readline().split()
        assert len(pids) == 2 and all(map(is_alive, pids))
        us.kill()
    until(lambda: not any(map(is_alive, pids)))
