"""The run engine, on the real gateway."""

import pytest

from pinecall_tui.actions.runs import play, suite
from pinecall_tui.core.errors import AtLimit
from pinecall_tui.gateway.chat import open_chat
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.store.runs import list_runs
from tests.support import lines
from tests.support.made_runs import BYE
from tests.support.sessions import session_at


def test_the_consent_case_is_repaired_and_red_and_the_run_is_stored(org):
    case = org.decide(org.case(lines.CONSENT), "approved")
    assert not case["golden"].get("expect")
    session = session_at(org.url, org.admin)
    nightly = suite.nightly(session, "front-desk")
    assert nightly[0].golden["expect"] == {"judges": ["consent"], "not_tools": ["book_visit"]}

    seen = []
    plan = play.Plan("front-desk", nightly, AgentProcess(org.hold(), "team", "the team's process"))
    run = play.play(session, plan, seen.append)

    assert (run.tally, run.exit_code) == ({Outcome.BROKEN: 1}, 1)
    assert seen[0].tally == {Outcome.QUEUED: 1}
    assert (run.setup.repaired, run.setup.version) == ((case["name"],), 1)
    assert list_runs(session.store, "sandbox")[0].tally == run.tally


def two_byes(org):
    goldens = [suite.Playable(BYE | {"name": name}) for name in ("first", "second")]
    return play.Plan("front-desk", goldens, AgentProcess(org.hold(), "team", "the team's process"))


def test_what_a_deadline_left_unplayed_is_played_in_a_later_part(org, proxy):
    def cut_short(row):
        if row["status"] == "done" and len(row["calls"]) == 2:
            row |= {"status": "failed", "error": "the run passed its 15 minute deadline"}
        if row.get("matrix"):
            del row["matrix"]["runs"][1:]

    proxy.rewrite("/v1/evals/runs/", cut_short)
    session = session_at(proxy.url, org.admin)
    run = play.play(session, two_byes(org))

    assert [[call["golden"] for call in part["calls"]] for part in run.parts] == [
        ["first", "second"],
        ["second"],
    ]
    for read in (run, *list_runs(session.store, "sandbox")):
        assert (read.tally, read.exit_code, read.error) == ({Outcome.HELD: 2}, 0, None)


def test_a_run_waits_for_a_free_line(org):
    plan, session, said = two_byes(org), session_at(org.url, org.admin), []
    org.set_quotas(concurrent_calls=1)
    with open_chat(session.gateway, "front-desk", plan.process.app) as other_call:
        other_call.next_entry(30)
        with (
            pytest.raises(AtLimit, match="Every line is busy"),
            open_chat(session.gateway, "front-desk", plan.process.app) as one_too_many,
        ):
            one_too_many.next_entry(30)

        def hang_up(sentence):
            said.append(sentence)
            other_call.hang_up()

        run = play.play(session, plan, on_wait=hang_up)

    assert (run.tally, run.exit_code, len(run.parts)) == ({Outcome.HELD: 2}, 0, 2)
    assert "Waiting for a call to end: the org has used 1 of its 1 concurrent calls" in said[0]
