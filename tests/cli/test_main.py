import argparse
import io
import os
import re
import subprocess
import sys

import pytest

from pinecall_tui.cli import launch, output
from pinecall_tui.core.errors import Problem
from pinecall_tui.views.lines import line, width_of

HEAVY = {"httpx", "pydantic", "sqlmodel", "sqlalchemy", "textual", "rich", "websockets", "shtab"}


def imported_by(*argv, **variables):
    command = [sys.executable, "-X", "importtime", "-m", "pinecall_tui", *argv]
    ran = subprocess.run(command, env=os.environ | variables, capture_output=True, check=True)
    return set(re.findall(r"\| +([\w.]+)$", ran.stderr.decode(), re.MULTILINE))


def test_the_help_of_a_verb_that_plays_imports_no_action():
    modules = imported_by("test", "--help") | imported_by("prove", "--help")
    assert "pinecall_tui.cli.min_held" in modules
    assert "pinecall_tui.actions" not in modules


def test_help_and_offline_lists_import_nothing_heavy(cli, shared_org):
    assert cli("sync").code == 0
    signed_in = {"PINECALL_KEY": shared_org.admin, "PINECALL_URL": shared_org.url}
    offline = (["cases", "--offline"], ["cases", "search", "robot", "--offline"])
    for argv in (["--help"], *offline, ["completion", "--names", "cases"]):
        modules = imported_by(*argv, **signed_in)
        assert "pinecall_tui.cli.main" in modules
        assert not modules & HEAVY


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["case"], "Did you mean cases?"),
        (["cases", "show"], "See `pinecall-tui cases show --help`"),
        (["cases", "--agent", "agents/x/agent.py"], "takes a slug"),
        (["--json"], "no JSON form"),
        (["cases", "approve", "x", "--offline"], "`cases approve` needs the gateway"),
        (["cases"], "No key was found"),
    ],
)
def test_a_mistake_is_one_line_and_exit_2(cli, argv, said):
    ran = cli(*argv)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert said in ran.err


def test_no_verb_opens_the_app_and_ctrl_c_is_130(cli, monkeypatch):
    def interrupted(args):
        assert (args.case, args.prod, args.agent) == ("sync", True, "cases")
        raise KeyboardInterrupt

    monkeypatch.setattr(launch, "launch", interrupted)
    assert cli("--agent", "cases", "--case", "sync", "--prod").code == 130


def test_asking_for_the_demo_in_the_app_runs_the_demo_verb(cli, monkeypatch):
    monkeypatch.setattr(launch, "launch", lambda args: None)
    monkeypatch.setattr("pinecall_tui.cli.demo.run", lambda args: 7)
    assert cli().code == 7


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_colour_and_wrapping_unless_no_color(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    coloured, plain = Terminal(), Terminal()
    long = line(("价格 " * 30, "bad"), gutter=["> "])
    output.print_lines([long], coloured)
    monkeypatch.setenv("NO_COLOR", "")
    output.print_lines([long], plain)
    assert "\x1b[31m" in coloured.getvalue()
    assert [width_of(row) for row in plain.getvalue().splitlines()] == [76, 76]


def test_an_ascii_stdout_loses_nothing_of_json(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    output.print_lines([line("é")])
    output.print_json("é")
    assert stream.buffer.getvalue() == b'?\n"\\u00e9"\n'


def test_only_a_yes_confirms(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(sys, "stdin", Terminal("y\n\n"))
    output.confirm(argparse.Namespace(yes=False), "Erase it?")
    with pytest.raises(Problem, match="Nothing was changed"):
        output.confirm(argparse.Namespace(yes=False), "Erase it?")
