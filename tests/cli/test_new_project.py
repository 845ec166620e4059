"""The first run in a new project, whose agent has never connected, in an org that runs another."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.pilot import open_app
from tests.support.watching import watching

NEVER_CONNECTED = "sofia has never connected to the gateway"
# Each command, the route that shows what it wrote, and a word that is found there.
WRITES = {
    "agent set --greeting Buenas": ("/v1/agents/{}/settings", "Buenas"),
    "memory policy --remember birthdays": ("/v1/agents/{}/settings", "birthdays"),
    "cases add hello.json": ("/v1/evals/cases?agent={}", "says-hello"),
    "personas add samuel --goal Book --style Calm": ("/v1/agents/{}/personas", "samuel"),
    "judges add courteous Courteous?": ("/v1/agents/{}/judges", "courteous"),
}


def write_agent(slug):
    folder = Path("agents", slug)
    folder.mkdir(parents=True)
    code = f'from pinecall import Agent\n\nclass {slug.title()}(Agent):\n    """Be brief."""\n'
    (folder / "agent.py").write_text(code)


@pytest.fixture(autouse=True)
def new_project(isolated, org):
    org.hold()
    write_agent("sofia")
    Path(".venv").symlink_to(org.gateway.environment)
    golden = {"name": "says-hello", "input": ["Hello."], "expect": {"not": ["euros"]}}
    Path("hello.json").write_text(json.dumps(golden))
    Path("agents/sofia/test/goldens").mkdir(parents=True)
    Path("agents/sofia/test/goldens/greets.json").write_text(
        json.dumps(golden | {"name": "greets"})
    )


def remove_sdk():
    """Our own environment has no SDK."""
    Path(".venv").unlink()
    Path(".venv").symlink_to(sys.prefix)


def was_written(org, command, agent):
    route, word = WRITES[command]
    return word in json.dumps(org.api()("GET", route.format(agent)))


def test_test_holds_at_the_first_try(cli):
    played = cli("test", "--json")
    assert played.code == 0, played.err
    assert (played.json["agent"], played.json["files"]) == ("sofia", ["greets"])


def test_watch_holds_at_the_first_try(org, tmp_path):
    with watching(org, tmp_path / "watch.log") as await_round:
        printed = await_round(1)
    assert "✓ 1/1 held" in printed
    assert "error:" not in printed


def test_simulate_local_works_at_the_first_try(org, cli):
    library = org.api()("GET", "/v1/agents/front-desk/personas")["personas"]
    played = cli("simulate", "--local", "--persona", library[0]["name"], "--turns", 1, "--json")
    assert (played.code, played.json["state"]) == (0, "done"), played.err
    assert "sofia is answered by your process on this machine" in played.err


def test_simulate_says_to_start_the_agent(cli):
    refused = cli("simulate", "--persona", "anyone")
    assert refused.code == 2
    assert "calls to sofia in sandbox. Start one with `simulate --local`" in refused.err


@pytest.mark.parametrize(
    "command",
    ["simulate --local --persona anyone", "agent show", "test"],
)
def test_a_missing_sdk_is_named(cli, command):
    remove_sdk()
    refused = cli(*command.split())
    assert refused.code == 2
    assert "the Pinecall SDK is not installed" in refused.err


@pytest.mark.parametrize("command", WRITES)
def test_a_write_reaches_the_projects_agent_and_no_other(org, cli, command):
    wrote = cli(*command.split())
    assert wrote.code == 0, wrote.err
    assert was_written(org, command, "sofia")
    assert not was_written(org, command, "front-desk")


def test_reading_production_starts_the_agent_in_the_sandbox_only(org, cli):
    shown = cli("agent", "show", "--prod")
    assert (shown.code, "sofia" in shown.out) == (0, True), shown.err
    assert org.api(env="production")("GET", "/v1/apps")["apps"] == []


def test_a_mistyped_agent_starts_nothing(cli):
    refused = cli("agent", "show", "--agent", "sofa")
    assert (refused.code, refused.err.count("\n")) == (2, 1)
    assert "sofa" in refused.err


def test_a_write_is_refused_when_the_project_has_two_agents(cli, proxy):
    write_agent("tomas")
    errors = {command: cli(*command.split(), url=proxy.url) for command in WRITES}
    outcomes = {
        command: (refused.code, "several agents: sofia" in refused.err)
        for command, refused in errors.items()
    }
    assert outcomes == dict.fromkeys(WRITES, (2, True))
    assert {method for method, _ in proxy.requests} <= {"GET"}


async def test_the_screens_open_on_the_new_agent_and_a_simulation_starts_it(org):
    async with open_app(org, project=Path.cwd()) as user:
        titles = {"6": "Judges of sofia", "8": "Contacts", "9": "settings cannot", "4": "Personas"}
        for key, title in titles.items():
            user.burst(key)
            await user.sees(title, NEVER_CONNECTED)
        user.burst("r")
        await user.sees("Simulate calls to sofia", "(•) this project's code")
        user.burst("escape")
        await user.sees_no(NEVER_CONNECTED)
