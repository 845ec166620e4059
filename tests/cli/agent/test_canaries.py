"""Under a canary, the verbs name what callers get, and none of them writes."""

import json
from pathlib import Path

import pytest

from tests.support.callers import AGENT, Corners


@pytest.fixture
def agent(org, cli):
    return lambda *argv, **who: cli("agent", *argv, "--agent", AGENT, **who)


@pytest.fixture
def corners(org):
    """Production gives v3 to 5% of its calls, and v2 to the others."""
    made = Corners(org)
    made.save("production", knowledge="Old.")
    made.start_canary("production", made.save("production", knowledge="New."), 5)
    return made


def test_every_write_is_refused_with_the_way_to_end_it(cli, agent, corners, monkeypatch):
    monkeypatch.setenv("VISUAL", "false")
    Path("file.json").write_text('{"record": false}')
    writes = ["set --greeting X", "clear knowledge", "push file.json", "rollback 2", "rollback 3"]
    commands = [f"agent {words}" for words in (*writes, "knowledge edit")]
    for words in (*commands, "memory policy --remember pets"):
        ran = cli(*words.split(), "--agent", AGENT, "--prod", "--yes")
        assert ran.code == 2 and "5% of calls get v3, and 95% get v2" in ran.err, words
        assert f"`pinecall-tui ship stop --agent {AGENT}` takes it away" in ran.err
    assert corners.newest("production")["version"] == 3


def test_the_advice_withdraws_productions_canary(cli, agent, corners):
    advice = agent("rollback", "2", "--prod", "--yes").err
    assert cli(*advice.split("`")[1].split()[1:], "--yes").code == 0
    assert corners.canary("production") is None
    assert [got["knowledge"] for got in corners.callers_get("production")] == ["Old.", "Old."]


def test_the_advice_withdraws_the_teams_canary(org, agent):
    corners = Corners(org)
    corners.save("team", knowledge="Old.")
    corners.start_canary("team", corners.save("team", knowledge="New."), 5)
    advice = agent("rollback", "2", "--team", "--yes").err
    body, path = advice.split("POST ")[1].split(" before that")[0].split(" to ")
    api = org.api(env=advice.split("pinecall-env: ")[1].split("`")[0])
    api("POST", path, json.loads(body))
    refusal = agent("set", "--record", "off", "--team", "--yes").err
    assert "gives v4 to every call" in refusal
    api("DELETE", refusal.split("DELETE ")[1].split()[0])
    assert [got["knowledge"] for got in corners.callers_get("team")] == ["Old.", "Old."]


def test_reads_name_what_callers_get_online_and_offline(cli, agent, corners):
    cli("sync")
    shown = agent("show", "--prod").out
    assert "◐ Old." in shown and "5% of calls get v3, and 95% get v2" in shown and "+ New." in shown
    assert agent("show", "--prod", "--offline").out == shown
    document = agent("show", "--prod", "--json").json
    assert document["current"] == {"yours": 0, "team": 1, "production": 2}
    canary = document["canaries"]["production"]
    assert (canary["version"]["version"], canary["share"], canary["author"]) == (3, 5, "Dana")
    assert agent("show", "--prod", "--json", "--offline").json == document

    pulled = agent("pull", "--prod")
    assert (pulled.json["version"], pulled.json["config"]["knowledge"]) == (2, "Old.")
    assert "has a canary" in pulled.err
    assert agent("knowledge", "--prod").out == "Old.\n"
    diff = agent("diff").out
    assert "production v2" in diff and "- Old." in diff and "has a canary" in diff
    assert "v3 5% canary" in agent("history", "--prod").out

    corners.start_canary("production", 1, 100)
    assert agent("pull", "--prod").json["version"] == 1


def test_a_canary_that_cannot_be_read_is_unknown_and_stops_a_write(org, agent, corners, proxy):
    assert agent("--json", key=org.developer).json["canaries"]["production"] == "unknown"
    assert "may get another version" in agent(key=org.developer).out
    write = ("set", "--greeting", "X", "--prod", "--yes")
    assert "does not open pipeline or words" in agent(*write, key=org.production_token).err
    proxy.answer(403, {"detail": "no"}, path_part="/canary")
    assert "cannot be read" in agent(*write, url=proxy.url).err
    assert corners.newest("production")["version"] == 3


def test_a_push_takes_what_the_sources_calls_get(org, agent):
    corners = Corners(org)
    corners.save("yours", knowledge="Tried.")
    corners.start_canary("yours", corners.save("yours", knowledge="Untried."), 0)
    assert "This pushes v1" in agent("push", "--team").out
    assert corners.newest("team")["config"]["knowledge"] == "Tried."


def test_a_run_plays_the_version_that_every_caller_gets(org, cli):
    corners = Corners(org)
    pinned = corners.save("team", knowledge="Pinned.")
    corners.save("team", knowledge="Nobody's.")
    corners.start_canary("team", pinned, 100)
    org.hold()
    Path("hi.json").write_text('{"turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}')

    def played():
        ran = cli("test", "hi.json", "--agent", AGENT, "--json").json
        call = ran["run"]["calls"][0]["call"]
        return org.api()("GET", f"/v1/calls/{call}/settings")["config_version"], ran["warnings"]

    version, warnings = played()
    assert version == pinned and "canary" not in str(warnings)
    corners.start_canary("team", 3, 10)
    version, warnings = played()
    assert version == 2 and "This run plays its v2" in str(warnings)
    spoken = cli("test", "hi.json", "--agent", AGENT, "--voice", "--version", "3")
    assert spoken.code == 2 and "Drop --version" in spoken.err
