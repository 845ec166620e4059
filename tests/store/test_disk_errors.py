import sqlite3
from contextlib import closing

import pytest

from pinecall_tui.app import HarnessApp
from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.models.cases.case import APPROVED, PENDING
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from tests.support import lines
from tests.support.disks import FOLDERS, open_disks
from tests.support.sessions import session_at


def test_a_full_or_read_only_disk_is_named_loses_nothing_and_is_got_over(org):
    org.case()
    org.copy_cases(3, PENDING)
    names = [case["name"] for case in org.cases()]
    with open_disks(org.url, org.admin) as disks:
        run = disks.forks.run

        def check_verbs(cause, name):
            assert len(run("cases", "--offline", "--json").json["cases"]) == 4
            assert run("cases", "approve", name).code == 0
            refused = run("sync")
            assert (refused.code, cause in refused.err) == (2, True), refused.err

        disks.fill(*FOLDERS)
        assert "the disk is full" in run("sync").err
        disks.free(*FOLDERS)
        assert run("sync").code == 0
        disks.mount("remount,ro", *FOLDERS)
        check_verbs("read-only", names[-1])
        disks.mount("remount,rw", *FOLDERS)
        disks.fill(*FOLDERS)
        check_verbs("the disk is full", names[-2])

        with disks.app() as app:
            app.wait_for(lines.GROUNDED)
            app.wait_for("cannot store")
            app.type("a")
            app.wait_for("Not saved")
            assert "u undoes it" not in app.text()
            disks.free(*FOLDERS)
            app.wait_for("● live")
            app.type("a")
            app.wait_for("u undoes it")
            app.type("q")
            assert app.wait() == 0
        assert not disks.path("data/crashes").exists()
    assert [case["name"] for case in org.cases(APPROVED)] == [names[0], *names[2:]]


def test_a_newer_state_and_its_log_are_untouched_by_the_app_and_the_verbs(org, cli):
    session = session_at(org.url, org.admin)
    session.store.prepare()
    session.store.close()
    state = session.store.state.path
    # As a newer release leaves it when it is killed: the change is still in the log.
    with closing(sqlite3.connect(state, isolation_level=None)) as newer:
        newer.execute("pragma user_version = 99")
        before = {path: path.read_bytes() for path in (state, state.with_name("state.db-wal"))}
    for path, content in before.items():
        path.write_bytes(content)

    for verb in (["sync"], ["runs", "list", "--offline"], ["runs", "list"]):
        told = cli(*verb)
        assert (told.code, "newer pinecall-tui" in told.err) == (2, True), (verb, told)
    assert "newer pinecall-tui" in cli("doctor", "--offline").out
    assert cli("cases").code == 0
    with pytest.raises(StoreProblem, match="newer pinecall-tui"):
        HarnessApp(LaunchOptions(session), session.config)
    session.close()
    assert {path: path.read_bytes() for path in before} == before
