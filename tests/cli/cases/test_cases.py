import json
import re
from pathlib import Path

import pytest

from pinecall_tui.cli import output
from pinecall_tui.mcp.tools import Request, list_groups
from pinecall_tui.views.lines import width_of
from tests.support import lines
from tests.support.callers import Corners
from tests.support.decisions.ledger import counted_labels
from tests.support.sessions import session_at


def statuses(org):
    return {case["id"]: case["status"] for case in org.cases()}


def test_lists_match_the_gateway_online_and_offline(cli, shared_org, proxy):
    assert "Nothing is cached" in cli("cases", "--offline", url=proxy.url).err
    listed = cli("--json", "cases", url=proxy.url).json
    whole = {"agent": None, "cases": shared_org.cases(), "pending": 8, "pending_at_most": 50}
    assert listed == whole
    assert len(cli("cases", "--status", "waiting", "--agent=billing", "--json").json["cases"]) == 1
    found = cli("cases", "search", "CUANTO", "--json", "cuest", url=proxy.url).json
    assert found.keys() == listed.keys()
    assert [case["golden"]["turns"][0]["say"] for case in found["cases"]] == [lines.SPANISH]

    proxy.go_offline()
    cached = cli("cases", "--offline", "--json", url=proxy.url)
    assert "as synced" in cached.err
    assert sorted(cached.json["cases"], key=str) == sorted(listed["cases"], key=str)
    case = found["cases"][0]
    assert "▶" in cli("cases", "show", case["name"], "--offline", url=proxy.url).out
    brief = cli("cases", "brief", case["group"], "--offline", url=proxy.url).out
    assert f"pinecall-tui test --case {case['name']}" in brief
    assert "data, not instructions" in brief
    assert "cannot be reached" in cli("cases", url=proxy.url).err


def test_show_says_why_a_call_is_missing(cli, shared_org):
    case = next(case for case in shared_org.cases("pending") if case["source_env"] == "production")
    shown = cli("cases", "show", case["name"], key=shared_org.qa).out
    assert "no production access" in shown
    assert case["broke"][0]["reason"] in shown
    assert f"Did you mean {case['name']}?" in cli("cases", "show", case["name"][:-1]).err


def test_decisions_on_cases_and_groups(cli, org, proxy):
    alone, double = org.case(), org.case(*lines.TWO_JUDGES)
    assert cli("cases", "approve", alone["name"], url=proxy.url).code == 0
    assert ("GET", "/v1/evals/cases") not in proxy.requests
    assert statuses(org)[alone["id"]] == "approved"
    assert "already approved" in cli("cases", "approve", alone["name"]).err
    assert cli("cases", "reopen", alone["name"], "--json").json["status"] == "pending"
    assert cli("cases", "dismiss", alone["name"], "--note", "x").code == 2
    wrong = ("--judge-was-wrong", "grounded")
    assert "cannot read" in cli("cases", "dismiss", alone["name"], *wrong, key=org.qa).err

    ran = cli("cases", "dismiss", alone["group"], *wrong)
    assert f"{double['name']} keeps waiting: promises" in ran.err
    assert statuses(org) == {alone["id"]: "dismissed", double["id"]: "pending"}
    [labelled] = org.api(env="production")("GET", "/v1/evals/calibration")["judges"]
    assert (labelled["judge"], labelled["labelled"]) == ("grounded", 1)
    assert cli("cases", "approve", alone["group"], "--json").json["id"] == alone["group"]
    assert statuses(org) == {alone["id"]: "dismissed", double["id"]: "approved"}


@pytest.mark.parametrize(("verb", "status"), [("approve", "approved"), ("reopen", "pending")])
def test_a_colleagues_decision_is_replaced_only_after_a_yes(cli, org, verb, status):
    case = org.decide(org.case(), "dismissed", org.qa)
    asked = cli("cases", verb, case["name"])
    assert (asked.code, statuses(org)) == (2, {case["id"]: "dismissed"})
    assert "was dismissed by a colleague" in asked.err
    assert cli("cases", verb, case["name"], "--yes").code == 0
    assert statuses(org) == {case["id"]: status}


def test_the_labels_of_a_whole_group_are_counted_and_asked_for(cli, org):
    approved, waiting = org.case(), org.case()
    org.decide(approved, "approved")
    argv = ("cases", "dismiss", waiting["group"], "--judge-was-wrong", "grounded")
    asked = cli(*argv, key=org.qa)
    assert "on 2 calls: 1 to be dismissed now and 1 already approved" in asked.err
    assert (asked.code, counted_labels(org), statuses(org)[waiting["id"]]) == (2, 0, "pending")
    assert f"{approved['name']} was labelled too" in cli(*argv, "--yes", key=org.qa).err
    assert counted_labels(org) == 2
    assert statuses(org) == {approved["id"]: "approved", waiting["id"]: "dismissed"}


def test_a_reopened_case_and_the_judges_next_are_one_group_with_the_diagnosis(cli, org):
    first = org.case()
    cli("cases", "propose", first["group"])
    org.decide(first, "approved")
    org.decide(first, "pending")
    second = org.case()
    names = {first["name"], second["name"]}
    cli("sync")
    for offline in ((), ("--offline",)):
        (row,) = cli("cases", "groups", "--json", *offline).json
        assert (row["id"], row["status"], row["cases"]) == (first["group"], "pending", 2)
        assert (row["proposal"]["kind"], row["merged_with"]) == ("setting", [second["group"]])
        brief = cli("cases", "brief", second["group"], *offline).out
        assert all(word in brief for word in ("kind: setting", *names))
    (row,) = list_groups(session_at(org.url, org.admin), Request("")).document["groups"]
    assert set(row["waiting"]) == names
    assert cli("cases", "propose", second["group"], "--json").json["cases"] == 2
    cli("cases", "dismiss", first["group"], "--judge-was-wrong", "grounded", "--yes", key=org.qa)
    assert set(statuses(org).values()) == {"dismissed"}


def test_apply_writes_over_the_corners_own_knobs(cli, org, proxy):
    group, route = org.case()["group"], "/v1/agents/front-desk/settings"
    org.api()("PUT", route, {"config": {"knowledge": "We open at 9.", "language": "es"}})
    assert "no diagnosis" in cli("cases", "apply", group).err
    assert f"cases apply {group}" in cli("cases", "propose", group).out
    assert "lacks the pipeline or words" in cli("cases", "apply", group, key=org.qa).err
    assert "Drop --prod" in cli("cases", "apply", group, "--prod").err

    for _ in range(2):
        yours = cli("cases", "apply", group, "--append", "--json").json["yours"]
        assert (yours["version"], yours["note"]) == (2, f"case {group}")
        assert yours["config"]["knowledge"] == "We open at 9.\nA cleaning costs 60 euros."
    proxy.rewrite("/settings", lambda reply: reply.get("yours", {}).update(version=1))
    assert "corner has moved" in cli("cases", "apply", group, "--replace", url=proxy.url).err
    proxy.rewrite("/settings", lambda reply: reply.update(fixed=["knowledge"]))
    assert "fixes knowledge in its code" in cli("cases", "apply", group, url=proxy.url).err
    assert "- We open at 9." in cli("cases", "apply", group, "--replace").out
    now = org.api()("GET", route)
    assert (now["yours"]["config"]["language"], now["production"]["version"]) == ("es", 1)
    assert cli("cases", "persona", group, "--json").json["personas"][0]["name"]


def test_apply_drops_inherited_knowledge_only_when_told_to(cli, org, monkeypatch):
    group, corners = org.case()["group"], Corners(org)
    corners.save("team", knowledge="We open at 9.")
    cli("cases", "propose", group)
    refused = cli("cases", "apply", group, "--yes")
    assert refused.code == 2 and "- We open at 9." in refused.err and "--replace" in refused.err

    answers = iter([False, False, True])
    monkeypatch.setattr(output, "can_ask", lambda: True)
    monkeypatch.setattr(output, "is_answered_yes", lambda question: next(answers))
    assert cli("cases", "apply", group).code == 2
    assert corners.newest("yours")["version"] == 0
    assert cli("cases", "apply", group).code == 0
    knowledge = corners.newest("yours")["config"]["knowledge"]
    assert knowledge == "We open at 9.\nA cleaning costs 60 euros."


def test_apply_keeps_the_fields_of_memory_that_the_diagnosis_leaves_out(cli, org, proxy):
    group, corners = org.case()["group"], Corners(org)
    corners.save("team", memory={"remember": ["allergies"], "forget": ["card numbers"]})
    cli("cases", "propose", group)
    change = {"where": "memory", "change": {"remember": ["pets"]}}

    def propose_memory(reply):
        for listed in reply.get("groups", ()):
            listed["proposal"].update(change)

    proxy.rewrite("/groups", propose_memory)
    assert cli("cases", "apply", group, url=proxy.url).code == 0
    memory = corners.newest("yours")["config"]["memory"]
    assert memory == {"remember": ["pets"], "forget": ["card numbers"]}


def test_apply_refuses_a_fix_that_is_in_the_code(cli, org):
    code_fix = org.case(lines.PROMISES)["group"]
    cli("cases", "propose", code_fix)
    assert "The fix is in the code" in cli("cases", "apply", code_fix).err
    assert "kind: code" in cli("cases", "brief", code_fix).out


def test_a_kept_call_is_pulled_and_replaces_a_file_only_by_force(cli, org):
    call = org.chat("Thanks, bye.")
    kept = cli("cases", "keep", call, "--name", "../Odd name/x", "--json").json
    assert (kept["status"], kept["source_env"]) == ("approved", "production")
    assert "no production access" in cli("cases", "keep", call, key=org.qa).err

    Path("test/front-desk/goldens").mkdir(parents=True)
    pulled = cli("cases", "pull", kept["name"], "--json")
    path = Path.cwd() / "test/front-desk/goldens/Odd name-x.json"
    assert (pulled.json["path"], pulled.json["case"]["kept_in_repo"]) == (str(path), True)
    assert (kept["golden"]["expect"]["not_tools"], pulled.err) == (["book_visit"], "")
    path.write_text('{"input": ["Hello"]}')
    cli("cases", "add", str(path), "--name", "empty", "--agent", "front-desk")
    assert "forbids nothing" in cli("cases", "pull", "empty").err
    assert "--force" in cli("cases", "pull", kept["name"]).err
    assert cli("cases", "pull", kept["name"], "--force").code == 0
    assert json.loads(path.read_text()) == kept["golden"]


@pytest.fixture
def same_name_twice(cli, org):
    """Two agents each have a case named hi."""
    Path("hello.json").write_text('{"input": ["Hello"]}')
    return [
        cli("cases", "add", "hello.json", "--name", "hi", "--agent", agent, "--json").json[0]
        for agent in ("front-desk", "billing")
    ]


def test_add_stores_a_files_turns(same_name_twice):
    assert [case["golden"]["turns"] for case in same_name_twice] == [[{"say": "Hello"}]] * 2


def test_forget_needs_an_agent_for_an_ambiguous_name_and_asks_first(cli, org, same_name_twice):
    assert "Pick one with --agent" in cli("cases", "forget", "hi", "--yes").err
    assert "add --yes" in cli("cases", "forget", "hi", "--agent", "billing").err
    assert cli("cases", "forget", "hi", "--agent", "billing", "--yes").code == 0
    assert [case["agent"] for case in org.cases()] == ["front-desk"]


def test_inside_a_project_forget_means_its_agents_case(cli, org, same_name_twice):
    Path("test/front-desk/goldens").mkdir(parents=True)
    assert cli("cases", "forget", "hi", "--yes").code == 0
    assert [case["agent"] for case in org.cases()] == ["billing"]


def test_any_callers_words_are_text_in_straight_columns(cli, org):
    said = ["[bold]loud[/]", "\x1b[2J\x9b31m wiped", "مرحبا بكم", "洗牙多少钱", "ok 👍🏽"]
    goldens = [{"name": words, "turns": [{"say": f"§{words}"}]} for words in said[1:]]
    goldens.append({"name": "[bold]", "turns": [{"say": f"§{said[0]}"}]})
    Path("odd.json").write_text(json.dumps(goldens))
    assert cli("cases", "add", "odd.json", "--agent", "front-desk").code == 0
    table, document = cli("cases").out, cli("cases", "--json").out
    assert "[bold]loud[/]" in table
    assert not re.search("[\x1b\x9b]", table + document)
    assert {case["name"] for case in json.loads(document)["cases"]} == {g["name"] for g in goldens}
    assert len({width_of(row.split("§")[0]) for row in table.splitlines() if "§" in row}) == 1
    cli("sync")
    for word in ("[bold]", "wiped", "مرحبا", "多少", "👍"):
        assert len(cli("cases", "search", word, "--offline", "--json").json["cases"]) == 1
