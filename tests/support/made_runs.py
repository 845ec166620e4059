"""Runs for the tests of diffs and of the runs' store: made up, or played on the gateway."""

from dataclasses import replace

from pinecall_tui.actions.agents.find import find_process
from pinecall_tui.actions.runs.play import Plan, play
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.models.calls.call_log import CallLog
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.run import AgentProcess, Run, RunSetup, repeat_name
from tests.support import lines

SCORES = {
    "held": [("grounded", True)],
    "broken": [("grounded", False)],
    "outage": [("t1.model", False)],
    "unchecked": [],
}
PRICE = {"name": "price", "turns": [{"say": lines.GROUNDED}], "expect": {"judges": ["grounded"]}}
BYE = {"name": "bye", "turns": [{"say": "Thanks, bye."}], "expect": {"not_tools": ["book_visit"]}}


def answered(run):
    """The run, with each call's log read and showing an agent that answered."""
    evidence = Evidence(CallLog(1, 1, has_answered=True, end_reason="caller_hung_up"))
    return replace(run, evidence=dict.fromkeys(run.unread_calls, evidence))


def made_run(number, outcomes, status="done", agent="front-desk"):
    """`outcomes` is by golden, or by `golden@model`. A higher number is a newer run."""
    rows, calls = [], []
    for at, (name, outcome) in enumerate(outcomes.items()):
        golden, _, model = name.partition("@")
        cell = {"golden": golden, "model": model or "declared"}
        scores = [{"metric": m, "passed": has, "reason": "Why."} for m, has in SCORES[outcome]]
        rows.append(cell | {"scores": scores})
        calls.append(cell | {"call": f"call_{number}_{at}"})
    goldens = [row["golden"] for row in rows]
    matrix = {"models": [], "goldens": goldens, "metrics": [], "failures": [], "runs": rows}
    part = {"id": f"run_{number}", "agent": agent, "status": status, "started_at": 1000.0 + number}
    return answered(Run("sandbox", (part | {"calls": calls, "matrix": matrix},)))


def repeated_run(number, plays, **setup):
    """One of ours. `plays` is by golden or `golden@model`: `hhbo` is held twice, broken, outage."""
    words = {"h": "held", "b": "broken", "o": "outage"}
    names = {name: name.partition("@") for name in plays}
    run = made_run(
        number,
        {
            repeat_name(golden, at) + sign + model: words[letter]
            for name, (golden, sign, model) in names.items()
            for at, letter in enumerate(plays[name], 1)
        },
    )
    goldens = tuple(dict.fromkeys(golden for golden, _, _ in names.values()))
    process = AgentProcess("app_1", "yours", "your process")
    setup = {"repeat": max(map(len, plays.values()))} | setup
    return replace(run, setup=RunSetup(goldens, tuple(run.models), process, **setup))


def play_suite(session, *suite):
    playables = [golden if isinstance(golden, Playable) else Playable(golden) for golden in suite]
    return play(session, Plan("front-desk", playables, find_process(session, "front-desk")))


def set_knowledge(org, *knowledge):
    config = {"knowledge": "\n".join(knowledge)}
    org.api()("PUT", "/v1/agents/front-desk/settings", {"config": config})


def play_a_fix(org, session):
    """Two runs on the admin's corner. Between them, one line of knowledge fixes `price`."""
    org.hold(key=org.admin)
    set_knowledge(org, "We open at nine.")
    before = play_suite(session, BYE, PRICE)
    set_knowledge(org, "We open at nine.", lines.CURES["grounded"])
    return before, play_suite(session, BYE, PRICE)
