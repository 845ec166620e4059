"""Keeping runs, and taking out of them what was erased."""

import time
import weakref
from dataclasses import replace

import pytest

from pinecall_tui.actions.runs.compare import fetch_sides, original_side
from pinecall_tui.actions.runs.suite import of_case
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.store import documents, erasure
from pinecall_tui.store.run_writes import save_run
from pinecall_tui.store.runs import ASKED, PROMPT, list_runs, list_summaries, run_by_id
from pinecall_tui.sync.full_pass import run_full_pass
from pinecall_tui.sync.pull import pull_call
from pinecall_tui.sync.runs import pull_played_call, pull_runs
from pinecall_tui.views.runs.marks import run_span
from tests.support import lines
from tests.support.made_logs import conversation, crash, made_call
from tests.support.made_runs import PRICE, made_run, play_suite
from tests.support.sessions import files_containing, made_case, offline_session, session_at


def test_a_run_is_parsed_once_and_an_older_reply_never_replaces_it():
    store = offline_session().store
    early = made_run(1, {"a": "held"}, status="running")
    later = made_run(1, {"a": "held", "b": "broken"}, status="running")
    done = made_run(1, {"a": "held", "b": "broken"})
    assert [save_run(store, run) for run in (early, later, early)] == [True, True, False]
    [held] = list_runs(store, "sandbox")
    assert held.goldens == ["a", "b"]
    assert save_run(store, made_run(0, {"a": "held"}))
    assert list_runs(store, "sandbox")[0] is held is run_by_id(store, "run_1")
    assert [save_run(store, run) for run in (done, later, done)] == [True, False, False]
    assert [run.status for run in list_runs(store, "sandbox")] == ["done", "done"]


def test_a_list_keeps_only_a_few_of_its_runs_whole(monkeypatch):
    monkeypatch.setattr("pinecall_tui.store.runs._MOST_PARSED_CALLS", 3)
    store = offline_session().store
    for number in range(10):
        save_run(store, made_run(number, {"a": "held"}))
    listed = list_summaries(store, "sandbox")
    assert [summary.has_held for summary in listed] == [True] * 10
    whole = [weakref.ref(run_by_id(store, summary.id)) for summary in listed]
    assert sum(run() is not None for run in whole) == 4
    save_run(store, made_run(10, {"a": "broken"}))
    assert list_summaries(store, "sandbox")[1] is listed[0]


def test_a_run_is_lost_once_its_agent_has_a_newer_one():
    store = offline_session().store
    for number, agent, status in [(1, "a", "running"), (2, "b", "running"), (3, "a", "lost")]:
        part = made_run(number, {}, "running", agent).parts[0] | {"started_at": time.time()}
        save_run(store, replace(made_run(number, {}), parts=(part,)))
        assert run_by_id(store, "run_1").status == status


def test_an_erased_name_stays_out_of_runs_from_before_but_is_free_afterwards():
    store = offline_session(made_case(1, name="zoë-asks")).store
    outcomes = {"zoë-asks": "broken", "zoë-asks (repeat 2)": "held", "other": "held"}
    erasure.erase_cases(store, ["case_1"], time.time())
    save_run(store, made_run(1, outcomes))
    assert files_containing(store, "-asks") == []
    assert run_by_id(store, "run_1").tally == {"flaky": 1, "held": 1}
    save_run(store, made_run(time.time(), outcomes))
    assert list_runs(store, "sandbox")[0].goldens == ["zoë-asks", "other"]


def test_what_is_erased_leaves_the_runs_and_no_sync_brings_it_back(org):
    words = ["Zebulonia", "Quixotrix", "Wyvernhoe"]
    erased, uncached = (Case.from_wire(org.case(f"{w}. {lines.GROUNDED}")) for w in words[:2])
    filed = PRICE | {"turns": [{"say": f"{words[2]}. {lines.GROUNDED}"}]}
    session = session_at(org.url, org.admin)
    store, context = session.store, session.sync_context
    org.hold(key=org.admin)
    run = play_suite(session, of_case(session, erased), of_case(session, uncached), filed)
    calls = [cell.plays[0].call for cell in run.cells.values()]
    fetch_sides(context, [original_side(erased)])
    assert set(documents.documents(store, PROMPT)) == {*calls, erased.source_call}
    assert set(documents.documents(store, ASKED)) == set(calls)
    assert files_containing(store, words[1])
    assert "45 euros" in str(run_by_id(store, run.id).wire)

    org.api()("DELETE", f"/v1/evals/cases/{uncached.id}")
    run_full_pass(context)
    assert [bool(files_containing(store, word[1:])) for word in words] == [True, False, True]
    stamps = (store.cache.stamp(), store.state.stamp())
    assert not run_full_pass(context).has_changed
    assert (store.cache.stamp(), store.state.stamp()) == stamps

    org.api(env="production")("DELETE", f"/v1/calls/{erased.source_call}")
    org.api()("DELETE", f"/v1/calls/{calls[2]}")
    run_full_pass(context)
    pull_call(context, calls[2], "sandbox")
    assert documents.documents(store, PROMPT) == documents.documents(store, ASKED) == {}
    assert [word for word in words if files_containing(store, word[1:])] == []
    assert not [name for name in files_containing(store, "45 euros") if name.startswith("state")]

    store.cache.is_damaged = True
    run_full_pass(context)
    assert all(pull_played_call(context, call, "sandbox").unreadable for call in calls)
    assert words[0] in str(org.api()("GET", f"/v1/evals/runs/{run.id}"))
    assert [word for word in words if files_containing(store, word[1:])] == []
    assert not [name for name in files_containing(store, "45 euros") if name.startswith("state")]
    assert run_by_id(store, run.id).tally == {"broken": 3}


def test_sync_reads_other_clients_runs_to_their_end_and_keeps_those_no_longer_listed(org):
    org.hold(key=org.admin)
    session = session_at(org.url, org.developer)
    session.store.prepare()
    save_run(session.store, made_run(1, {"a": "held"}, status="running"))
    run = play_suite(session_at(org.url, org.admin), PRICE)
    run_full_pass(session.sync_context)
    kept = list_runs(session.store, "sandbox")
    assert [(stored.id, stored.status) for stored in kept] == [(run.id, "done"), ("run_1", "lost")]
    assert not pull_runs(session.sync_context, "sandbox")
    # A colleague's call is a 404, which is no erasure.
    call = run.cells["price", "declared"].plays[0].call
    assert all(pull_call(session.sync_context, call, "sandbox").unreadable for _ in range(2))
    assert documents.document(session.store, ASKED, call)


def test_an_erased_calls_words_leave_its_evidence_and_its_outcome_stays():
    store = offline_session().store
    call = made_call(crash(message="no Zebulonia here"), *conversation("Hello."))
    run = replace(made_run(1, {"a": "held"}), evidence={"call_1_0": Evidence(call.log)})
    save_run(store, run)
    assert files_containing(store, "Zebulonia")
    erasure.erase_calls(store, ["call_1_0"])
    save_run(store, run)
    assert files_containing(store, "Zebulonia") == []
    assert run_by_id(store, "run_1").tally == {"broken": 1}


@pytest.mark.parametrize("status", ["dnoe", "Done", "cancelled", ""])
def test_a_run_in_a_state_that_we_do_not_know_has_not_held(status):
    store = offline_session().store
    save_run(store, made_run(1, {"a": "held"}, status=status))
    run, [listed] = run_by_id(store, "run_1"), list_summaries(store, "sandbox")
    assert (run.exit_code, listed.has_held) == (2, False)
    assert run_span(listed)[1] != "good"
    assert f'"{status}"' in run.error
