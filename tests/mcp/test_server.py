"""The server as a process, through the SDK's own client."""

import os
import sys

from mcp import Client, StdioServerParameters

from tests.support import lines


def connect(org, key=None):
    env = {**os.environ, "PINECALL_URL": org.url, "PINECALL_KEY": key or org.admin}
    return Client(
        StdioServerParameters(command=sys.executable, args=["-m", "pinecall_tui", "mcp"], env=env)
    )


async def test_an_assistant_reads_plays_fixes_and_proves(org, project):
    case = org.case(lines.PROMISES)
    code = project / "agents/front-desk/agent.py"
    for golden in project.glob("agents/front-desk/test/goldens/*.json"):
        golden.unlink()
    async with connect(org) as client:

        async def ask(action, **arguments):
            return await client.call_tool("cases", {"action": action, **arguments})

        [tool] = (await client.list_tools()).tools
        assert tool.input_schema["properties"]["action"]["enum"] == [
            "groups",
            "brief",
            "play",
            "prove",
        ]
        [group] = (await ask("groups")).structured_content["groups"]
        assert group["waiting"] == [case["name"]]
        assert "we will call you" in (await ask("brief", subject=group["id"])).content[0].text

        played = (await ask("play", subject=case["name"])).structured_content
        assert (played["outcome"], len(played["reproductions"])) == ("broken", 1)
        code.write_text(
            code.read_text().replace("Be brief,", f"{lines.CURES['promises']} Be brief,")
        )
        proof = (await ask("prove", subject=group["id"])).structured_content
        assert proof["proven"] is True

        assert (await ask("dismiss", subject=case["name"])).is_error
        unknown = await ask("play", subject="nobody")
        assert unknown.is_error
        assert "No case is named nobody" in unknown.content[0].text
    assert org.cases() == [case]


async def test_production_is_out_of_reach(org, cli):
    assert cli("mcp", "--prod").code == 2
    async with connect(org, org.production_token) as client:
        refused = await client.call_tool("cases", {"action": "groups"})
    assert refused.is_error
    assert "only in the sandbox" in refused.content[0].text
