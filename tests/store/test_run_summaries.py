"""Summaries that one process saves, and the next lists without parsing a run."""

import time
from dataclasses import replace

import pytest

from pinecall_tui.models.runs.run import DECLARED, AgentProcess, RunSetup
from pinecall_tui.store import documents, erasure
from pinecall_tui.store.files import Store
from pinecall_tui.store.run_summaries import SUMMARY
from pinecall_tui.store.run_writes import save_run, save_summaries
from pinecall_tui.store.runs import list_summaries
from tests.support.made_runs import made_run
from tests.support.sessions import files_containing, made_case, offline_session

OUTCOMES = {"zebulon-asks": "broken", "zebulon-asks (repeat 2)": "held", "other": "held"}
SETUP = RunSetup(("zebulon-asks", "other", "unplayed"), (DECLARED,), AgentProcess("a", "yours", ""))


def listed_anew(store):
    return list_summaries(Store(store.cache_folder, store.data_folder), "sandbox")


@pytest.fixture(params=[None, SETUP], ids=["another client's", "ours"])
def store(request):
    store = offline_session(made_case(1, name="zebulon-asks")).store
    save_run(store, replace(made_run(1, OUTCOMES), setup=request.param))
    save_summaries(store, "sandbox")
    return store


def test_the_next_process_lists_the_same_and_parses_no_run(store, monkeypatch):
    parsed = list_summaries(store, "sandbox")
    monkeypatch.delattr("pinecall_tui.store.runs._read")
    assert listed_anew(store) == parsed


def test_a_summary_has_no_name_and_follows_an_erasure(store):
    assert "zebulon" not in str(documents.documents(store, SUMMARY)["run_1"])
    erasure.erase_cases(store, ["case_1"], time.time())
    assert files_containing(store, "zebulon") == []
    assert "zebulon" not in str(listed_anew(store))


def test_a_run_that_has_changed_is_not_listed_as_it_was():
    store = offline_session().store
    run = made_run(1, {"a": "held"})
    save_run(store, replace(run, evidence={}))
    save_summaries(store, "sandbox")
    assert not listed_anew(store)[0].has_held
    save_run(store, run)
    assert listed_anew(store)[0].has_held
