"""Every front plays through `run_suite`, so each leaves the same files and says the same."""

import json
import shutil

import pytest

from pinecall_tui.actions.runs.suite import REPAIR_NOTICE
from pinecall_tui.mcp import tools
from tests.support import lines
from tests.support.pilot import open_app
from tests.support.sessions import session_at


async def from_verb(org, case, cli):
    played = cli("test", "--case", case["name"], "--json")
    assert all(warning in " ".join(played.err.split()) for warning in played.json["warnings"])
    return " ".join(played.json["warnings"])


async def from_mcp(org, case, cli):
    played = tools.play_case(session_at(org.url, org.admin), tools.Request(case["name"]))
    return " ".join(played.document["warnings"])


async def from_goldens_screen(org, case, cli):
    async with open_app(org, agent="front-desk") as user:
        await user.press("3", "r")
        await user.sees("Goldens 1 of 1")
        await user.press("enter")
        await user.sees("front-desk: ✗ 0/1 held")
        return user.context.message[0].partition("held. ")[2]


async def from_case_key(org, case, cli):
    async with open_app(org) as user:
        await user.press("right_square_bracket")
        await user.sees(case["name"])
        await user.press("r")
        await user.sees("✗ broken: consent-")
        return user.context.message[0].partition(f"{case['name']}. ")[2]


@pytest.mark.parametrize("front", [from_verb, from_mcp, from_goldens_screen, from_case_key])
async def test_each_front_leaves_the_same_reproductions_and_warnings(
    org, project, cli, monkeypatch, front
):
    case = org.decide(org.case(lines.CONSENT), "approved")
    shutil.rmtree(project / "agents/front-desk/test/goldens")
    monkeypatch.chdir(project / "agents")

    assert await front(org, case, cli) == f"{case['name']} was {REPAIR_NOTICE}"
    [run] = org.api()("GET", "/v1/evals/runs")["runs"]
    [written] = project.glob("**/.pinecall/evals/*/*")
    assert written == project / ".pinecall/evals" / run["id"] / f"{case['name']}.json"
    assert json.loads(written.read_text())["declared"]["expect"]["not_tools"] == ["book_visit"]
