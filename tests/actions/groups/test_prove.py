"""A proof that is cut short, and one that is kept, on the real gateway."""

import threading
from contextlib import closing

import pytest

from pinecall_tui import sync
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.groups.prove import STOPPED, ProofRequest, kept_proof, prove
from pinecall_tui.actions.settings.edit import refresh_cache
from pinecall_tui.store import erasure, proofs, runs
from tests.support import lines
from tests.support.made_runs import set_knowledge
from tests.support.sessions import session_at
from tests.support.waiting import until


@pytest.fixture
def pool(org):
    with closing(session_at(org.url, org.admin)) as session, AgentPool(session) as opened:
        yield opened


def test_a_break_that_was_seen_outlives_a_stop_and_an_erasure_leaves_no_words(org, pool):
    case, session, stop = org.case(), pool.session, threading.Event()
    org.hold(org.admin)
    request = ProofRequest(case["name"], max_plays=3)
    assert (prove(pool, request).fix, runs.list_runs(session.store, "sandbox")) == ("none", [])

    def stop_at_a_break(proof):
        if proof.rate("after").broken:
            stop.set()
            raise KeyboardInterrupt

    set_knowledge(org, "We open at eight.")
    set_knowledge(org, "We open at nine.")
    with pytest.raises(KeyboardInterrupt):
        prove(pool, request, stop_at_a_break, stop)
    again = prove(pool, request)
    assert (again.exit_code, again.wire["new_plays"]) == (1, 0)
    assert {run.setup.proof for run in runs.list_runs(session.store, "sandbox")} == {again.tag}
    other_before = prove(pool, ProofRequest(case["name"], before_version=1))
    assert (other_before.id != again.id, other_before.exit_code) == (True, 1)
    assert other_before.wire["new_plays"] == 0

    sync.pull.pull_group(session.sync_context, case["group"])
    assert proofs.latest_proof(session.store, case["id"]).subject == case["name"]
    erasure.erase_cases(session.store, [case["id"]], float("inf"))
    assert proofs.latest_proof(session.store, case["id"]).exit_code == 1
    assert case["name"].encode() not in session.store.state.path.read_bytes()


def test_a_side_that_changes_is_not_mixed_in_and_undoing_the_change_continues(org, pool):
    case, session, stop = org.case(), pool.session, threading.Event()
    org.hold(org.admin)
    set_knowledge(org, lines.CURES["grounded"])
    request = ProofRequest(case["group"], max_plays=2)

    def change_once_before_is_played(proof):
        if proof.playing_side == "after":
            set_knowledge(org, "We open at nine.")

    changed = prove(pool, request, change_once_before_is_played)
    assert (changed.exit_code, len(changed.plays)) == (2, 2)
    refresh_cache(session, "front-desk")
    assert kept_proof(session, case["group"], offline=True).out_of_date == changed.out_of_date
    assert "Your code or settings" in changed.out_of_date

    set_knowledge(org, lines.CURES["grounded"])
    refresh_cache(session, "front-desk")
    assert kept_proof(session, case["group"], offline=True).out_of_date is None
    stop.set()
    stopped = prove(pool, request, stop=stop)
    assert (stopped.interruption, stopped.plays) == (STOPPED, changed.plays)


def test_a_yes_says_how_many_other_changes_were_tried(org, pool):
    case = org.case()
    org.hold(org.admin)
    set_knowledge(org, "We open at nine.")
    assert prove(pool, ProofRequest(case["name"], max_plays=1)).exit_code == 1
    set_knowledge(org, lines.CURES["grounded"])
    proof = prove(pool, ProofRequest(case["name"]))
    assert proof.is_proven
    assert proof.limits[1].startswith("1 other change was tried on these cases.")


@pytest.mark.parametrize(("ends_process", "broken"), [(False, 2), (True, 1)])
def test_plays_that_were_going_at_a_stop_still_count(org, pool, monkeypatch, ends_process, broken):
    case, stop = org.case(), threading.Event()
    app = org.hold(org.admin)
    set_knowledge(org, "We open at nine.")
    request, save_plays = ProofRequest(case["name"], max_plays=2), proofs.save_plays

    def stop_once_after_has_started(store, proof, plays):
        save_plays(store, proof, plays)
        if any(play.side == "after" for play in plays.values()):
            stop.set()

    monkeypatch.setattr(proofs, "save_plays", stop_once_after_has_started)
    stopped = prove(pool, request, stop=stop)
    assert (stopped.interruption, stopped.rate("after").measured) == (STOPPED, 0)
    if ends_process:
        until(lambda: org.api()("GET", "/v1/evals/runs")["runs"][0]["status"] == "done")
        org.release(app)
        org.hold(org.admin)
    again = prove(pool, request)
    assert (again.exit_code, again.rate("after").broken) == (1, broken)
    assert again.unmeasured("after") == 2 - broken
    assert len(runs.list_runs(pool.session.store, "sandbox")) == 2
