"""A call that we made for a test leaves no case."""

from contextlib import closing

import pytest

from pinecall_tui.actions.cases import throwaway
from pinecall_tui.gateway.cases import list_groups
from pinecall_tui.store import inbox
from pinecall_tui.sync.full_pass import run_full_pass
from tests.support import lines
from tests.support.sessions import session_at, synced_queue
from tests.support.waiting import until


@pytest.fixture
def session(org, proxy):
    with closing(session_at(proxy.url, org.admin)) as opened:
        yield opened


def test_a_late_case_goes_without_a_trace_and_a_real_one_stays(org, session, proxy):
    real = org.case(lines.PROMISES)
    call = org.chat(lines.GROUNDED, env="sandbox")
    proxy.answer(200, {"cases": [], "pending": 0}, path_part="status=pending", times=1)
    assert throwaway.clear(session, call) is None
    assert org.cases() == [real]
    assert [group.judge for group in list_groups(session.gateway)] == ["promises"]
    # An open group would lend the test's cause to the next real case.
    assert [group["judge"] for group in org.groups() if group["status"] == "pending"] == [
        "promises"
    ]


def test_what_was_refused_or_interrupted_is_finished_by_a_sync(org, session, proxy, cli):
    left, kept = (org.case(lines.GROUNDED, env="sandbox") for _ in range(2))
    for case in (left, kept):
        throwaway.mark(session, case["source_call"])
    org.decide(kept, "approved")
    proxy.answer(403, {"detail": "this key does not open evals"}, method="PATCH", times=1)
    assert "may have left a case" in throwaway.clear(session, left["source_call"])
    assert cli("sync", url=proxy.url).code == 0
    assert [case["id"] for case in org.cases()] == [kept["id"]]


def test_a_colleagues_machine_keeps_a_diagnosis_from_before_the_test(org, session, cli, tmp_path):
    group_id = org.case(lines.GROUNDED)["group"]
    assert cli("cases", "propose", group_id).code == 0
    call = org.case(lines.GROUNDED, env="sandbox")["source_call"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PINECALL_TUI_HOME", str(tmp_path))
        theirs = synced_queue(org.url, org.lead).inbox.session
    assert throwaway.clear(session, call) is None
    run_full_pass(theirs.sync_context)
    assert inbox.size_of_group(theirs.store, group_id) == 1
    assert inbox.group_by_id(theirs.store, group_id).proposal


def test_a_diagnosis_outlives_a_test_case_of_its_group(org, session, cli):
    group_id = org.case(lines.GROUNDED)["group"]
    call = org.case(lines.GROUNDED, env="sandbox")["source_call"]
    assert cli("cases", "propose", group_id, url=session.gateway.url).code == 0
    assert cli("sync", url=session.gateway.url).code == 0
    diagnosis = until(lambda: inbox.group_by_id(session.store, group_id).proposal)
    assert throwaway.clear(session, call) is None
    assert len(org.cases()) == 1
    assert inbox.group_by_id(session.store, group_id).proposal == diagnosis
