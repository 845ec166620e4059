"""The command as a process of its own, with a stdout, a home or an argument that is not usual."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from websockets.sync.client import connect

from pinecall_tui.cli.verbs import WITH_VERDICT, build_full_parser
from tests.cli.test_reference import all_commands, children_of

COMMAND = (sys.executable, "-m", "pinecall_tui")
BROKEN = {"turns": [{"say": "That is all, thanks."}], "expect": {"says": ["zebra"]}}
# `doctor` and `completion` then print, and end with the code that is asked for.
PRINTING = """
import sys
from pinecall_tui.cli import completion, doctor, main, output
code = int(sys.argv.pop(1))
def run(args):
    output.note("working")
    output.print_json("result")
    open("report", "w").close()
    return code
completion.run = doctor.run = run
main.run()
"""
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@contextmanager
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def redirected(redirection, *argv):
    shell = ["sh", "-c", f'"$@" {redirection}', "sh", *argv]
    ran = subprocess.run(shell, stderr=subprocess.PIPE, check=False, timeout=60)
    return ran.returncode, ran.stderr.decode()


def signed_in(org):
    return os.environ | {"PINECALL_URL": org.url, "PINECALL_KEY": org.admin}


@needs_dev_full
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-", "2>/dev/full", "<&- >&- 2>&-"])
@pytest.mark.parametrize("code", [0, 1])
def test_a_verdict_keeps_its_exit_code_and_its_report(redirection, code):
    ended, said = redirected(redirection, sys.executable, "-c", PRINTING, str(code), "doctor")
    assert ended == code and Path("report").exists()
    assert ("output could not be written" in said) == ("2>" not in redirection)


@needs_dev_full
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("argv", [["--help"], ["completion", "bash"]])
def test_output_that_was_lost_is_no_success(redirection, argv):
    code, said = redirected(redirection, *COMMAND, *argv)
    assert (code, said.count("\n")) == (2, 1) and "output could not be written" in said


def test_a_reader_that_left_is_no_failure():
    with closed_pipe() as pipe:
        argv = [*COMMAND, "completion", "bash"]
        ran = subprocess.run(argv, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (ran.returncode, ran.stderr) == (0, b"")


@needs_dev_full
def test_the_mcp_server_says_that_it_cannot_answer():
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        Path("/dev/full").open("w") as full,
        subprocess.Popen([*COMMAND, "mcp"], stdout=full, **pipes) as server,
    ):
        _, said = server.communicate('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n' * 2000, 60)
    assert server.returncode == 2 and "cannot use its stdin or stdout" in said


def test_each_command_with_a_verdict_exists():
    assert set(WITH_VERDICT) <= all_commands(children_of(build_full_parser())).keys()


@pytest.mark.parametrize("flags", [[], ["--watch"]])
def test_a_broken_golden_is_exit_1_when_the_reader_has_left(org, flags):
    org.hold(org.admin)
    Path("test/front-desk/goldens").mkdir(parents=True)
    Path("test/front-desk/goldens/zebra.json").write_text(json.dumps(BROKEN))
    argv = [*COMMAND, "test", "--agent", "front-desk", "--attach", "--junit", "junit.xml", *flags]
    with closed_pipe() as pipe:
        ran = subprocess.run(
            argv, env=signed_in(org), stdout=pipe, stderr=pipe, check=False, timeout=100
        )
    assert ran.returncode == 1
    assert "<failure" in Path("junit.xml").read_text()


def test_following_a_silent_call_ends_when_the_reader_leaves(org):
    org.hold(env="production")
    address = f"{org.url.replace('http', 'ws')}/v1/chat?agent=front-desk"
    headers = {"Authorization": f"Bearer {org.admin}", "pinecall-env": "production"}
    with connect(address, additional_headers=headers, max_queue=None) as chat:
        argv = [*COMMAND, "calls", "show", json.loads(chat.recv())["call"], "--follow"]
        with subprocess.Popen(argv, env=signed_in(org), stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout.readline()
                process.stdout.close()
                assert process.wait(60) == 0
            finally:
                process.kill()


@pytest.mark.parametrize("argv", [["cases", "search", "caf\udce9"], ["--agent", "\udcff"]])
def test_an_argument_that_is_not_utf_8_is_named(cli, argv):
    ran = cli(*argv)
    assert ran.code == 2 and "is not UTF-8" in ran.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_files_name_need_not_be_utf_8(cli):
    Path("caf\udce9.json").write_text(json.dumps(BROKEN | {"name": "zebra"}))
    ran = cli("test", "caf\udce9.json", "--list", "--agent", "front-desk")
    assert ran.code == 0 and "zebra" in ran.out


@pytest.mark.parametrize("verb", ["cases", "doctor"])
def test_a_user_with_no_home_is_told_what_to_set(cli, monkeypatch, verb):
    def unknown(uid):
        raise KeyError(uid)

    with monkeypatch.context() as patch:
        patch.setattr("pwd.getpwuid", unknown)
        for name in list(os.environ):
            if name.endswith("HOME"):
                patch.delenv(name)
        patch.setattr("tests.support.command.paths.data_folder", Path)
        ran = cli(verb, "--offline")
    assert ran.code == 2 and "No home folder was found" in ran.out + ran.err
    assert not Path("~").exists()
