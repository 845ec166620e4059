"""The whole program in a real terminal."""

import base64
import signal
from pathlib import Path

from pinecall_tui.core import paths
from tests.support import lines
from tests.support.terminal import in_terminal
from tests.support.waiting import until

AT_THE_FIRST_FRAME = """
import sys
from pinecall_tui.app import HarnessApp
from pinecall_tui.cli.main import main
HarnessApp._begin = lambda app: app.exit()
main([])
heavy = ("httpx", "pydantic", "sqlalchemy", "websockets", "numpy")
heavy += ("pinecall_tui.actions.agents.pool",)
print("LOADED", [name for name in heavy if name in sys.modules], "END")
"""
WITH_A_FAULT = """
import sys
from pinecall_tui.cli.main import main
from pinecall_tui.screens.cases.screen import CasesScreen
def fail(screen):
    raise ValueError(screen.case.opening_line + screen.session.credentials.key)
CasesScreen.action_copy = fail
sys.exit(main([]))
"""


def test_offline_decisions_survive_kill_9_and_arrive_once(org, proxy, cli):
    hostile = "\x1b]0;owned\x07\x1b[2J how much?"
    cases = [org.case(said) for said in (lines.PROMISES, lines.DISCLOSED, hostile)]
    assert cli("sync", url=proxy.url).code == 0
    proxy.go_offline()
    with in_terminal(proxy.url, org.admin) as app:
        app.wait_for("offline since")
        app.type("y")
        app.wait_for("Copied")
        assert b"\x1b]52;c;" + base64.b64encode(cases[2]["name"].encode()) in app.output
        app.type("adw\r")
        app.wait_for("3 unsent")
        assert "␛]0;owned" in app.text()
        assert b"\x1b]0;owned" not in app.output
        app.send(signal.SIGKILL)

    proxy.go_online()
    with in_terminal(proxy.url, org.admin) as app:
        until(lambda: (app.drain(0.05, 0.2), not org.cases("pending"))[1])
        app.type("q")
        assert app.wait() == 0
    assert [case["status"] for case in org.cases()] == ["approved", "dismissed", "dismissed"]
    written = [path.rpartition("/")[2] for method, path in proxy.requests if method == "PATCH"]
    assert written == [case["id"] for case in reversed(cases)]


def test_the_first_frame_waits_for_no_heavy_import(shared_org, cli):
    assert cli("sync").code == 0
    with in_terminal(shared_org.url, shared_org.admin, python=("-c", AT_THE_FIRST_FRAME)) as app:
        app.wait_for(" END")
        assert "euros" in app.text()
        assert "LOADED [] END" in app.text()


def test_a_crash_restores_the_terminal_and_reports_no_secret(shared_org):
    with in_terminal(shared_org.url, shared_org.admin, python=("-c", WITH_A_FAULT)) as app:
        app.wait_for(lines.GROUNDED)
        app.type("y")
        assert app.wait() == 2
        after = app.output.rpartition(b"\x1b[?1049l")[2].decode()
    [report] = map(Path.read_text, (paths.data_folder() / "crashes").iterdir())
    assert "An unexpected error" in after
    assert "ValueError" in report
    for secret in (lines.GROUNDED, shared_org.admin, "Traceback"):
        assert secret not in after + report
