"""Running the project's agent on the real SDK, and finding who else runs one."""

from contextlib import closing

import pytest

from pinecall_tui.actions.agents.find import find_process
from pinecall_tui.actions.agents.local_agent import AgentState, LocalAgent
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.runs.play import Plan, play
from pinecall_tui.actions.runs.suite import of_files, project_goldens
from pinecall_tui.core.errors import Problem
from pinecall_tui.project.layout import Project
from tests.support.org import ApiError
from tests.support.sessions import session_at
from tests.support.waiting import until

AGENT = "front-desk"


@pytest.fixture
def session(org, project):
    with closing(session_at(org.url, org.admin)) as opened:
        yield opened


def apps(org):
    return [app["app"] for app in org.api()("GET", "/v1/apps")["apps"]]


def test_a_save_is_played_after_a_restart_and_a_bad_one_keeps_the_old(org, session, project):
    filed = project_goldens(Project(project), AGENT)
    suite = [golden for golden in of_files(filed) if golden.name == "invents-no-price"]
    file = project / "agents" / AGENT / "agent.py"
    code = file.read_text()
    with AgentPool(session) as pool:
        first = pool.process_for(AGENT)
        [running] = pool.agents.values()
        assert (first.corner, first.is_local, running.state) == ("yours", True, AgentState.READY)
        with pytest.raises(ApiError) as unnamed:
            org.api()("POST", "/v1/evals/run", {"agent": AGENT, "goldens": [suite[0].golden]})
        assert unnamed.value.status == 404

        file.write_text(code + "\ndef (")
        with pytest.raises(Problem, match=f"start: agents/{AGENT}/agent.py did not load: Syntax"):
            running.restart()
        assert (running.process, running.state, running.is_current) == (
            first,
            AgentState.STALE,
            False,
        )
        assert any("SyntaxError" in line for line in running.output.lines)
        assert play(session, Plan(AGENT, suite, running.process)).has_broken

        file.write_text(code.replace("Be brief,", "A cleaning costs 60 euros. Be brief,"))
        running.restart()
        assert running.is_current
        assert play(session, Plan(AGENT, suite, running.process)).has_held
        assert apps(org) == [running.process.app] != [first.app]

        org.api()("POST", f"/v1/apps/{running.process.app}/stop")
        until(lambda: running.state == AgentState.EXITED)
        with pytest.raises(Problem, match="has ended"):
            _ = running.process
        running.restart()
    until(lambda: not apps(org))
    assert running.state == AgentState.STOPPED


def test_only_a_person_in_the_sandbox_takes_calls(org, session, project):
    with AgentPool(session) as pool:
        assert pool.process_for(AGENT, takes_calls=True).app == find_process(session, AGENT).app
    session.env = "production"
    with closing(session_at(org.url, org.sandbox_token)) as token:
        for refused in (session, token):
            with pytest.raises(Problem, match="only in the sandbox, with a person's key"):
                LocalAgent(refused, AGENT, takes_calls=True)
        with AgentPool(token) as pool:
            process = pool.process_for(AGENT)
            assert (process.corner, process.is_local) == ("team", True)
    with pytest.raises(Problem, match="It has billing and front-desk"):
        LocalAgent(session, "sales")


def test_your_own_process_is_preferred_and_a_colleagues_never_chosen(org, session, tmp_path):
    with pytest.raises(
        Problem, match=r"No process is running front-desk in sandbox\. Run this from"
    ):
        find_process(session, AGENT)
    org.hold(org.developer)
    with pytest.raises(Problem, match=r"for you \(only ben"):
        find_process(session, AGENT)
    own = org.hold(org.admin)
    with pytest.raises(Problem, match="No process of the team's"):
        find_process(session, AGENT, team=True)
    team = org.hold()
    session.project = Project(tmp_path)
    with AgentPool(session) as pool:
        found = pool.process_for(AGENT)
        assert (found.app, found.corner, found.is_local) == (own, "yours", False)
    assert find_process(session, AGENT, team=True).app == team
    org.release(own)
    assert find_process(session, AGENT).words.startswith("the team's process on ")
    session.env, live = "production", org.hold(env="production")
    assert (find_process(session, AGENT).app, find_process(session, AGENT).corner) == (
        live,
        "production",
    )
