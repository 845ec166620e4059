"""The run engine, on the real gateway."""

from pinecall_tui.actions.runs import play, suite
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.store.runs import list_runs
from tests.support import lines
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
