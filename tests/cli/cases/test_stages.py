"""Stages as a colleague, a script and an assistant see them."""

from pinecall_tui.actions.cases import throwaway
from pinecall_tui.mcp.tools import Request, list_groups
from tests.support import lines
from tests.support.sessions import session_at

SETTINGS = "/v1/agents/front-desk/settings"


def row_of(cli, group, *flags, key=None):
    rows = cli("cases", "groups", "--json", *flags, key=key).json
    return next(row for row in rows if row["id"] == group)


def place(cli, group, *flags, key=None):
    row = row_of(cli, group, *flags, key=key)
    return f"{row['stage']}: {row['step']}"


def test_a_colleague_sees_the_shared_stages(cli, org):
    group, ben = org.case()["group"], org.developer
    cli("cases", "propose", group)
    cli("cases", "apply", group, "--append")
    cli("agent", "set", "--agent", "front-desk", "--greeting", "Hello")
    assert place(cli, group) == "changed: prove"
    assert place(cli, group, key=ben) == "diagnosed: apply"

    cli("agent", "push", "--agent", "front-desk", "--team", "--note", "prices")
    assert org.api()("GET", SETTINGS)["team"]["note"] == f"prices (case {group})"
    shown = cli("cases", "show", group, key=ben).out
    assert f"ship start --team {group}" in shown
    assert "Apply" not in shown
    cli("sync", key=ben)
    assert place(cli, group, "--offline", key=ben) == "with the team: ship"
    listed = list_groups(session_at(org.url, ben), Request(""))
    assert listed.document["groups"][0]["stage"] == "with the team"
    assert "The team has the fix since v2" in listed.text

    cli("agent", "push", "--agent", "front-desk", "--prod", "--yes")
    assert org.api()("GET", SETTINGS)["production"]["note"].endswith(f"(case {group})")
    assert place(cli, group, key=ben) == "in production: approve"
    assert "would not show here" in row_of(cli, group, key=org.qa)["stage_detail"]


def test_a_real_case_on_the_fixed_version_brings_the_fault_back(cli, org):
    old = org.case()
    group, production = old["group"], org.api(env="production")
    org.decide(old, "approved")
    useless = {"config": {"knowledge": "We open at 9."}, "team": True, "note": f"case {group}"}
    production("PUT", SETTINGS, useless)
    production("PUT", f"{SETTINGS}/canary", {"version": 1, "share": 100, "team": True})
    assert org.case()["source_version"] == 1
    production("DELETE", f"{SETTINGS}/canary?team=true")
    test_call = org.case()
    throwaway.mark(session_at(org.url, org.admin), test_call["source_call"])
    assert place(cli, group) == "in production: none"

    new = org.case(lines.SPANISH)
    assert new["group"] != group
    assert f"cases show {new['group']}" in cli("cases", "show", group).out
    cli("sync")
    for flags in ((), ("--offline",)):
        row = row_of(cli, group, *flags)
        assert (row["stage"], row["came_back"]) == ("came back", [new["name"]])


def test_an_edit_to_the_agent_changes_a_group_whose_fix_is_in_the_code(cli, org, project):
    group = org.case(lines.CONSENT)["group"]
    assert cli("cases", "propose", group, "--json").json["step"] == "edit the code"
    code = project / "agents/front-desk/agent.py"
    code.write_text(code.read_text() + "\nASKS_FIRST = True\n")
    assert place(cli, group) == "changed: prove"
