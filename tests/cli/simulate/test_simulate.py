"""`simulate`, on the real gateway."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pinecall_tui.cli import output
from tests.support import lines
from tests.support.waiting import until

PERSONAS = {"asks-a-price": [lines.GROUNDED], "says-bye": ["Hello."], "talks-on": ["Hello."] * 14}


@pytest.fixture
def simulate(org, cli):
    org.hold()
    for name, said in PERSONAS.items():
        persona = {"goal": " ".join(f'"{text}"' for text in said), "style": "Brief."}
        org.api()("PUT", f"/v1/agents/front-desk/personas/{name}", persona)
    return lambda *argv, **who: cli("simulate", "--agent", "front-desk", *argv, **who)


def answer_log(proxy, *entries):
    frames = (json.dumps({"seq": n, "type": kind, "data": data}) for n, kind, data in entries)
    body = "".join(f"data: {frame}\n\n" for frame in frames)
    proxy.answer(200, body, headers={"Content-Type": "text/event-stream"}, path_part="/events")


def rest_of_call(ending, judges):
    yield 3, "turn.user", {"text": "Hello."}
    yield 4, "turn.agent", {"text": "Good morning."}
    yield 5, "call.ended", {"reason": ending}
    yield 6, "call.score", {"passed": True, "judges": judges}


def test_two_play_together_and_are_printed_apart(org, simulate):
    played = simulate("--persona", "asks-a-price,says-bye", "--judge", "--turns", 1)
    assert played.code == 1
    assert "the team's process" in played.err
    assert "tools run for real" in played.err
    _, *blocks = re.split(r"(?m)^([a-z-]+)  call_\w+$", played.out)
    printed = dict(zip(blocks[::2], blocks[1::2], strict=True))
    callers = {name: set(re.findall(r"caller  (.*)", text)) for name, text in printed.items()}
    assert callers == {"asks-a-price": {lines.GROUNDED}, "says-bye": {"Hello."}}
    assert printed["says-bye"].count("caller  Hello.") == 1
    assert "✗ grounded" in printed["asks-a-price"]
    assert f"pinecall-tui --case {org.cases()[0]['name']}" in printed["asks-a-price"]
    assert re.search("says-bye +✓ held", played.out)


def test_local_answers_with_the_saved_code(simulate, project):
    file = project / "agents/front-desk/agent.py"
    file.write_text(file.read_text().replace("Be brief,", f"{lines.CURES['grounded']} Be brief,"))
    played = simulate("--persona", "asks-a-price", "--local", "--judge", "--json", "--turns", 1)
    assert (played.code, played.json["score"]["passed"]) == (0, True)
    assert (played.json["callerTurns"], played.json["unjudged"]) == (1, None)
    assert "your process on this machine" in played.err


def test_nobody_judging_is_no_pass(simulate, model):
    model.fail("judge")
    played = simulate("--persona", "asks-a-price", "--judge", "--turns", 1)
    assert played.code == 2
    assert "? no verdict" in played.out


def test_a_model_that_times_out_is_an_outage_here_and_in_eval(simulate, cli):
    assert cli("agent", "set", "--agent", "front-desk", "--team", "--llm-timeout", 0.001).code == 0
    played = simulate("--persona", "says-bye", "--judge", "--json", "--turns", 1)
    assert (played.code, played.json["outcome"]) == (2, "model outage")
    for verb in (["eval"], ["calls", "judge"]):
        again = cli(*verb, played.json["call"], "--json")
        assert (again.code, again.json["outcome"], again.json["passed"]) == (
            2,
            "model outage",
            None,
        )


def test_a_crash_in_a_hook_is_broken_here_and_in_eval(simulate, cli, project):
    file = project / "agents/front-desk/agent.py"
    hook = "    def on_call(self, call):\n        raise KeyError('crm')\n\n    def on_event("
    file.write_text(file.read_text().replace("    def on_event(", hook))
    played = simulate("--persona", "says-bye", "--local", "--judge", "--json", "--turns", 1)
    checked = cli("eval", played.json["call"])
    assert (played.code, checked.code) == (1, 1)
    assert "KeyError" in played.json["cause"]
    assert "KeyError" in checked.out


def test_expectations_are_judged_though_their_judge_is_off(org, simulate, cli):
    api = org.api()
    api("PUT", "/v1/agents/front-desk/judges/expected-outcome", {"on": False})
    persona = {"goal": '"Hello."', "style": "Brief.", "expects": ["The agent should book a visit."]}
    api("PUT", "/v1/agents/front-desk/personas/wants-a-visit", persona)
    played = simulate("--persona", "wants-a-visit", "--judge", "--turns", 1)
    assert played.code == 1
    assert "✗ expected-outcome" in played.out
    assert "one eval a call" in played.err
    again = cli("calls", "judge", re.search(r"call_\w+", played.out)[0])
    assert (again.code, "what the persona expects" in again.out) == (2, True)


@pytest.mark.parametrize(
    ("verdict", "ending", "outcome"),
    [("skipped", "caller_hung_up", "no verdict"), ("held", "error", "call error")],
)
def test_what_the_gateway_passes_without_evidence_is_exit_2(
    simulate, proxy, verdict, ending, outcome
):
    judges = [{"name": "consent", "verdict": "held"}, {"name": "grounded", "verdict": verdict}]
    proxy.answer(200, {"call": "call_0"}, path_part="/simulations")
    answer_log(proxy, *rest_of_call(ending, judges))
    played = simulate("--persona", "says-bye", "--judge", "--json", url=proxy.url)
    assert (played.code, played.json["outcome"]) == (2, outcome)


def test_a_case_takes_a_place_kept_for_real_calls_only_on_a_yes(org, simulate, monkeypatch):
    org.case()
    org.copy_cases(39, "pending")
    played = simulate("--persona", "asks-a-price", "--turns", 1)
    assert "has 40 cases waiting" in played.err
    assert "Its case was removed" in played.out
    assert len(org.cases()) == 40
    monkeypatch.setattr(output, "is_answered_yes", lambda _: True)
    assert "It left a case" in simulate("--persona", "asks-a-price", "--turns", 1).out
    assert len(org.cases("pending")) == 41


def test_refusals_come_before_any_call(org, simulate, proxy):
    org.hold(env="production")
    wrong = {}
    for words, key, *argv in [
        ("Did you mean says-bye?", org.admin, "--persona", "say-bye"),
        ("Add --voice", org.admin, "--ambience", "cafe"),
        ("add --yes", org.admin, "--prod"),
        ("only in the sandbox", org.admin, "--prod", "--local"),
        ("only in the sandbox", org.sandbox_token, "--local"),
        ("may not listen", org.qa, "--listen"),
    ]:
        refused = simulate("--persona", "says-bye", *argv, key=key, url=proxy.url)
        if refused.code != 2 or words not in refused.err:
            wrong[" ".join(argv)] = refused
    assert wrong == {}
    assert ("POST", "/v1/simulations") not in proxy.requests


def test_a_refused_seat_is_one_line_and_the_call_goes_on(simulate, proxy):
    def score_once_asked():
        until(lambda: ("POST", "/v1/calls/call_0/listen") in proxy.requests)
        answer_log(proxy, *rest_of_call("caller_hung_up", [{"name": "a", "verdict": "held"}]))

    proxy.answer(200, {"call": "call_0"}, path_part="/simulations")
    answer_log(proxy, (1, "call.started", {}), (2, "room.opened", {}))
    proxy.answer(404, {"detail": "the room is gone"}, path_part="/listen")
    with ThreadPoolExecutor() as pool:
        pool.submit(score_once_asked)
        played = simulate("--persona", "says-bye", "--listen", "--judge", url=proxy.url)
    assert (played.code, played.err.count("No sound")) == (0, 1)


@pytest.mark.usefixtures("simulate")
def test_ctrl_c_ends_the_call(org):
    command = [sys.executable, "-m", "pinecall_tui", "simulate", "--persona", "talks-on"]
    variables = os.environ | {"PINECALL_URL": org.url, "PINECALL_KEY": org.admin}
    with subprocess.Popen(
        command,
        env=variables,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        call = process.stdout.readline().split()[-1]
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    logged = [entry["type"] for entry in org.api()("GET", f"/v1/calls/{call}/events")["entries"]]
    assert "supervisor.ended" in logged
