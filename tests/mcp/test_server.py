"""The server as a process, through the SDK's own client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support import lines
from tests.support.repositories import commit, own_git_settings  # noqa: F401
from tests.support.waiting import until


def connect(org, key=None):
    env = {**os.environ, "PINECALL_URL": org.url, "PINECALL_KEY": key or org.admin}
    return Client(
        StdioServerParameters(command=sys.executable, args=["-m", "pinecall_tui", "mcp"], env=env)
    )


async def test_an_assistant_reads_shrinks_fixes_and_proves(org, project):
    case = org.case("Hello.", lines.PROMISES)
    code = project / "agents/front-desk/agent.py"
    for golden in project.glob("agents/front-desk/test/goldens/*.json"):
        golden.unlink()
    commit(project)
    async with connect(org) as client:

        async def ask(action, **arguments):
            return await client.call_tool("cases", {"action": action, **arguments})

        [tool] = (await client.list_tools()).tools
        assert tool.input_schema["properties"]["action"]["enum"] == [
            "groups",
            "brief",
            "play",
            "prove",
            "shrink",
        ]
        assert tool.annotations.destructive_hint and tool.annotations.open_world_hint
        assert not {"min_held", "base", "before"} & set(tool.input_schema["properties"])
        [group] = (await ask("groups")).structured_content["groups"]
        assert group["waiting"] == [case["name"]]
        brief = await ask("brief", subject=group["id"])
        assert "we will call you" in brief.content[0].text
        assert brief.structured_content["cases"][0]["broke"] == case["broke"]

        shrunk = (await ask("shrink", subject=case["name"], max_plays=4)).structured_content
        assert (shrunk["golden"]["turns"], shrunk["plays"]) == ([{"say": lines.PROMISES}], 4)

        played = (await ask("play", subject=case["name"])).structured_content
        assert (played["outcome"], len(played["reproductions"])) == ("broken", 1)
        assert played["failures"] == [{"check": "promises", "reason": case["broke"][0]["reason"]}]
        assert played["plays"] == {"played": 1, "measured": 1, "held": 0}
        code.write_text(
            code.read_text().replace("Be brief,", f"{lines.CURES['promises']} Be brief,")
        )
        cut = (await ask("play", subject=shrunk["golden"]["name"])).structured_content
        assert (cut["outcome"], cut["case"], cut["path"]) == ("held", None, shrunk["path"])
        proof = (await ask("prove", subject=group["id"])).structured_content
        assert "leave approving to them" in proof["notes"][-1]
        assert proof["proven"] is True
        assert [trial["name"] for trial in proof["cases"]] == [case["name"]]
        assert [trial["name"] for trial in proof["others"]] == [shrunk["golden"]["name"]]

        assert (await ask("dismiss", subject=case["name"])).is_error
        unknown = await ask("play", subject="nobody")
        assert unknown.is_error
        assert "No case is named nobody" in unknown.content[0].text
    assert org.cases() == [case]


def runs_of(org):
    return org.api()("GET", "/v1/evals/runs")["runs"]


async def test_progress_keeps_coming_while_it_waits_behind_a_run(org, model):
    case = org.case()
    model.pause("agent")
    theirs = {"name": "theirs", "turns": [{"say": "Hello"}]}
    org.api()(
        "POST", "/v1/evals/run", {"agent": "front-desk", "goldens": [theirs], "app": org.hold()}
    )
    waiting = []

    async def on_progress(progress, total, message):
        waiting.extend([progress] * message.startswith("Waiting"))
        if len(waiting) == 2:
            model.restore()

    async with connect(org) as client:
        played = await client.call_tool(
            "cases", {"action": "play", "subject": case["name"]}, 60, on_progress
        )
    assert played.structured_content["outcome"] == "broken"
    assert waiting[0] < waiting[1]


@pytest.mark.parametrize("action", ["play", "shrink", "prove"])
async def test_cancelling_stops_the_plays_and_the_server_goes_on(org, project, model, action):
    case = org.case("Hello.", lines.GROUNDED)
    code = project / "agents/front-desk/agent.py"
    code.write_text(code.read_text().replace("Be brief,", "Be kind,"))
    model.pause("agent")
    async with connect(org) as client:
        arguments = {"action": action, "subject": case["name"], "repeat": 5}
        call = asyncio.create_task(client.call_tool("cases", arguments))
        await asyncio.to_thread(until, lambda: any(run["calls"] for run in runs_of(org)), 60)
        call.cancel()
        await asyncio.to_thread(until, lambda: not org.api()("GET", "/v1/apps")["apps"])
        model.restore()
        await asyncio.to_thread(until, lambda: runs_of(org)[0]["status"] != "running")
        assert not (await client.call_tool("cases", {"action": "groups"})).is_error
    assert [len(run["calls"]) for run in runs_of(org)] == [1]


async def test_an_argument_that_would_lower_the_bar_is_refused_and_not_dropped(org):
    arguments = {"action": "prove", "subject": org.case()["name"], "min_held": 0.1, "base": "HEAD"}
    async with connect(org) as client:
        refused = await client.call_tool("cases", arguments)
    assert refused.is_error
    assert "does not take min_held or base" in refused.structured_content["error"]
    assert runs_of(org) == []


async def test_a_file_with_the_name_of_a_case_is_not_played_in_its_place(org, project):
    name = org.case()["name"]
    soft = {"name": name, "turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}
    (project / "agents/front-desk/test/goldens/soft.json").write_text(json.dumps(soft))
    async with connect(org) as client:
        played = await client.call_tool("cases", {"action": "play", "subject": name})
    assert played.structured_content["outcome"] == "broken"


async def test_production_is_out_of_reach(org, cli):
    assert cli("mcp", "--prod").code == 2
    async with connect(org, org.production_token) as client:
        refused = await client.call_tool("cases", {"action": "groups"})
    assert refused.is_error
    assert "only in the sandbox" in refused.content[0].text
