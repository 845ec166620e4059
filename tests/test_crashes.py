"""An unexpected error, wherever it is raised, in a real terminal."""

import os
import signal
import termios
from pathlib import Path

import pytest

from pinecall_tui.core import paths
from tests.support.sessions import made_case, offline_session
from tests.support.terminal import in_terminal

WORDS = "How much is it?"
PROGRAM = f"""
import sys, threading
from pinecall_tui.app import HarnessApp
from pinecall_tui.cli.main import run
from pinecall_tui.screens.cases.screen import CasesScreen
from pinecall_tui.widgets.rows import RowList
words = {WORDS!r}
def fail(*_):
    raise ValueError(words + __import__("os").environ["PINECALL_KEY"])
def leave_badly(app):
    app.context.at_stop(lambda: print("cleaned up", file=sys.stderr))
    app.context.at_stop(fail)
    app.exit()
def fail_in_sync(app):
    from pinecall_tui.sync.live import LiveSync
    LiveSync._poll = fail
    app.context.background.start_sync()
HarnessApp._begin = lambda app: None
exec(sys.argv[1])
del sys.argv[1:]
run()
"""
FAULTS = {
    "start-up": "CasesScreen.on_mount = fail",
    "render": "RowList.paint_row = fail",
    "thread": "HarnessApp._begin = lambda app: threading.Thread(target=fail).start()",
    "sync": "HarnessApp._begin = fail_in_sync",
    "shutdown": "HarnessApp._begin = leave_badly",
}


def in_app(fault):
    session = offline_session(made_case(1, WORDS))
    session.close()
    key = session.credentials.key
    return in_terminal(session.credentials.url, key, fault, python=("-c", PROGRAM))


def said_at_the_end(app):
    assert app.wait() == 2
    assert termios.tcgetattr(app.fd)[3] & termios.ECHO
    _, has_left_the_screen, after = app.output.rpartition(b"\x1b[?1049l")
    assert has_left_the_screen and b"\x1b[?25h" in after
    return after.decode()


@pytest.mark.parametrize("place", FAULTS)
def test_it_restores_the_terminal_and_reports_no_secret(place):
    with in_app(FAULTS[place]) as app:
        said = said_at_the_end(app)
    [report] = (paths.data_folder() / "crashes").iterdir()
    assert "An unexpected error (ValueError)" in said and str(report) in said
    assert "in fail" in report.read_text()
    assert ("cleaned up" in said) == (place == "shutdown")
    for secret in (WORDS, "pc_made_up", "Traceback"):
        assert secret not in said + report.read_text()


def test_a_stray_byte_is_no_error_and_an_unwritable_report_is_one_line():
    paths.data_folder().mkdir(parents=True)
    (paths.data_folder() / "crashes").touch()
    with in_app("CasesScreen.action_copy = fail") as app:
        app.wait_for(WORDS)
        os.write(app.fd, b"\xe9y")
        [said] = said_at_the_end(app).strip().splitlines()
    assert "(ValueError)" in said and "No report could be saved" in said and "in fail" in said
    assert WORDS not in said


@pytest.mark.parametrize("is_signalled", [True, False])
def test_closing_the_terminal_is_a_quiet_exit(is_signalled):
    with in_app("") as app:
        app.wait_for(WORDS)
        with Path(os.devnull).open() as null:
            os.dup2(null.fileno(), app.fd)
        if is_signalled:
            app.send(signal.SIGHUP)
        assert app.process.wait(30) == 129
    assert not (paths.data_folder() / "crashes").exists()
