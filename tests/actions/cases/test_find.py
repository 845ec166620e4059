from contextlib import closing
from pathlib import Path

import pytest

from pinecall_tui.actions.cases import find
from pinecall_tui.core.errors import Problem
from tests.support.sessions import made_case, offline_session, session_at


def add_to_project(*agents):
    for agent in agents:
        Path("agents", agent).mkdir(parents=True)
        Path("agents", agent, "agent.py").touch()


@pytest.fixture
def session():
    """Two agents each have a case named `hello`."""
    cases = made_case(1, name="hello", agent="billing"), made_case(2, name="hello")
    with closing(offline_session(*cases)) as opened:
        yield opened


def test_a_name_that_two_agents_share_means_the_projects_agent(session):
    add_to_project("billing")
    assert find.find_case(session, "hello", offline=True).agent == "billing"
    assert [case.agent for case in find.cached_cases_named(session, "hello")] == ["billing"]


@pytest.mark.parametrize("agents", [(), ("sofia",), ("billing", "front-desk")])
def test_it_is_refused_when_the_project_has_neither_agent_or_both(session, agents):
    add_to_project(*agents)
    with pytest.raises(Problem, match="Pick one with --agent"):
        find.find_case(session, "hello", offline=True)


def test_the_projects_decided_case_wins_over_another_agents_waiting_one(org, cli):
    name = org.case()["name"]
    Path("golden.json").write_text('{"input": ["Hello"]}')
    assert cli("cases", "add", "golden.json", "--name", name, "--agent", "billing").code == 0
    add_to_project("billing")
    with closing(session_at(org.url, org.admin)) as session:
        assert find.find_case(session, name).agent == "billing"
