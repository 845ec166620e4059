"""Goldens are checked against the real agent and the org's real judges."""

import json
from pathlib import Path

from pinecall_tui.actions.runs.preflight import check_goldens
from pinecall_tui.actions.runs.suite import of_files, project_goldens
from pinecall_tui.project.layout import Project
from tests.support import lines
from tests.support.sessions import session_at


def play(cli, *flags, **goldens):
    named = [
        {"name": name, "turns": [{"say": lines.GROUNDED}]} | golden
        for name, golden in goldens.items()
    ]
    Path("goldens.json").write_text(json.dumps(named))
    return cli("test", "goldens.json", "--agent", "front-desk", *flags)


def test_nothing_is_played_while_a_check_cannot_be_made(cli, org):
    org.hold()
    refused = play(
        cli,
        fine={"expect": {"not_tools": ["book_visit"], "judges": ["consent"]}},
        misspelt={"expect": {"not_tools": ["book_vist"]}},
        choice={"expect": {"judges": ["sentiment"]}},
        simulation={"expect": {"judges": ["expected-outcome"]}},
    )
    errors = [line for line in refused.err.splitlines() if line.startswith("error: ")]
    assert (refused.code, len(errors)) == (2, 3)
    assert "goldens.json, golden misspelt: expect.not_tools names book_vist" in errors[0]
    assert errors[0].endswith("Did you mean book_visit?")
    assert "sentiment" in errors[1] and "expected-outcome" in errors[2]
    assert org.api()("GET", "/v1/evals/runs")["runs"] == []


def test_a_golden_made_of_a_call_may_forbid_a_tool_that_is_gone(cli, org):
    org.hold()
    born = {"promoted_from": "call_1", "expect": {"not_tools": ["wipe_agenda"]}}
    played = play(cli, born=born)
    assert (played.code, "names wipe_agenda" in played.err) == (0, True)
    assert play(cli, born=born | {"expect": {"not_tools": ["book_vist"]}}).code == 2


def test_a_state_field_that_the_agent_drops_is_never_green(cli, org):
    org.hold()
    forbids = {"expect": {"not_tools": ["book_visit"]}}
    played = play(
        cli,
        "--json",
        right=forbids | {"state": {"patient": "Marta"}},
        wrong=forbids | {"state": {"pateint": "Marta"}},
    )
    assert (played.code, played.json["held"]) == (2, False)
    assert "golden wrong: state names pateint" in played.err and "golden right" not in played.err
    stored = cli("runs", "show", played.json["run"]["id"], "--json", "--offline")
    assert (stored.code, stored.json["cells"]) == (2, played.json["cells"])
    assert [cell["outcome"] for cell in stored.json["cells"]] == ["held", "no verdict"]


def test_the_demos_goldens_pass_for_any_role(org, project):
    for agent in ("front-desk", "billing"):
        org.hold(agent=agent)
        goldens = of_files(project_goldens(Project(project), agent))
        assert goldens and check_goldens(session_at(org.url, org.qa), agent, goldens) == []
