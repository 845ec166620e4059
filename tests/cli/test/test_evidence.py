"""A golden holds only on the evidence of its call's log, on the real gateway."""

import json
import re
from pathlib import Path

from pinecall_tui.models.calls.call_log import KNOWN_TYPES
from tests.cli.test.test_goldens import ATTACHED, GOODBYE, junit, outcomes, write_goldens
from tests.support import lines
from tests.support.agent_code import edit_agent
from tests.support.made_runs import BYE, play_suite
from tests.support.sessions import session_at
from tests.support.waiting import until

BOOKS = [{"say": "Monday, any time."}]


def play_files(cli, **goldens):
    Path("these.json").write_text(json.dumps([g | {"name": name} for name, g in goldens.items()]))
    return cli("test", "these.json", "--agent", "front-desk", "--json", "--junit", "junit.xml")


def test_a_model_that_times_out_is_an_outage_whatever_the_golden_checks(cli, org):
    org.hold(key=org.admin)
    assert cli("agent", "set", "--agent", "front-desk", "--llm-timeout", "0.001").code == 0
    write_goldens(forbids=BYE | {"name": "forbids"}, says=GOODBYE)
    ran = cli(*ATTACHED, "--json")
    assert (ran.code, set(outcomes(ran.json).values())) == (2, {"model outage"})
    shown = cli("runs", "show", ran.json["run"]["id"], "--offline")
    assert shown.code == 2 and "did not answer in time" in shown.out


def test_an_agent_that_raises_is_broken_with_its_error(cli, org, project):
    raises = "    def on_call(self, call):\n        raise KeyError('no agenda')\n\n    def on_event"
    edit_agent(project, "    def on_event", raises)
    ran = play_files(cli, bye=BYE)
    assert (ran.code, junit()) == (1, {"bye": [("failure", "broken")]})
    said = "the agent's on_call raised KeyError: 'no agenda'"
    assert ran.json["cells"][0]["cause"] == said
    assert said in cli("calls", "show", ran.json["run"]["calls"][0]["call"]).out


def test_a_curly_apostrophe_decides_nothing(cli, org, project):
    edit_agent(project, "Booked: {{", "You\u2019re booked for {{")
    ran = play_files(
        cli,
        forbids={"turns": BOOKS, "expect": {"not": ["You're booked"]}},
        says={"turns": BOOKS, "expect": {"says": ["You're booked"]}},
    )
    assert (ran.code, outcomes(ran.json)) == (1, {"forbids": "broken", "says": "held"})
    assert "another kind of quote" in cli("runs", "show", ran.json["run"]["id"], "--offline").out


def test_every_kind_of_check_is_expected_under_the_gateways_own_name(org):
    org.hold(key=org.admin)
    steps = [
        {"no_tool": "book_visit"},
        {"no_tool": "book_visit"},
        {"tool": "free_slots"},
        {"reply": {"not": ["euros"], "intent": "It offers a time."}},
        {"nothing_else": True},
    ]
    event = {"event": {"name": lines.EVENT["event"], "data": lines.EVENT["data"]}}
    turns = [event, {"say": lines.HOLDS[0], "then": steps}, {"say": lines.HOLDS[2]}]
    expect = {"tools": ["free_slots"], "not_tools": ["book_visit"], "not": ["euros"]}
    expect |= {"says": ["Goodbye"], "says_any": ["Goodbye"], "register": "usted"}
    expect |= {"grounded": True, "judges": ["grounded", "promises"]}
    run = play_suite(
        session_at(org.url, org.admin), {"name": "all", "turns": turns, "expect": expect}
    )
    [play] = run.cells["all", "declared"].plays
    assert play.verdict.cause == ""
    assert play.asked.metrics == tuple(score["metric"] for score in play.wire["scores"])


def test_another_clients_run_holds_once_its_log_is_read(cli, org):
    org.hold(key=org.admin)
    run_id = org.api()("POST", "/v1/evals/run", {"agent": "front-desk", "goldens": [BYE]})["id"]
    until(lambda: org.api()("GET", f"/v1/evals/runs/{run_id}")["status"] == "done")
    assert "✓ 1/1 held" in cli("runs", "list").out
    shown = cli("runs", "show", run_id, "--json", key=org.developer)
    assert (shown.code, outcomes(shown.json)) == (2, {"bye": "log not read"})


def test_we_know_every_type_of_entry_that_the_gateway_writes(gateway):
    [source] = gateway.environment.glob("lib/*/site-packages/pinecall_runtime/wire/events.py")
    registry = source.read_text().partition("\nEVENTS:")[2].partition("\n}")[0]
    assert set(re.findall(r'"([\w.]+)":', registry)) == KNOWN_TYPES


def test_a_case_holds_over_a_failed_tool_only_if_it_failed_in_its_call_too(cli, org, project):
    about_it = org.case(lines.TOOL_FAILS, lines.GROUNDED)
    other = org.case("Anything on Thursday?", lines.GROUNDED)
    edit_agent(project, "Be brief,", f"{lines.CURES['grounded']} Be brief,")
    edit_agent(project, "AGENDA.get(", "AGENDA.got(")

    played = cli("test", "--case", about_it["name"], "--case", other["name"], "--json")

    assert outcomes(played.json) == {about_it["name"]: "held", other["name"]: "call error"}
    assert played.code == 2
