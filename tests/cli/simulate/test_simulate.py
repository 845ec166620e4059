"""`simulate`, on the real gateway."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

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
    assert "not judged" in played.out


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
    def log(*entries, **options):
        frames = (json.dumps({"seq": n, "type": kind, "data": data}) for n, kind, data in entries)
        body = "".join(f"data: {frame}\n\n" for frame in frames)
        proxy.answer(200, body, headers={"Content-Type": "text/event-stream"}, **options)

    def score_once_asked():
        until(lambda: ("POST", "/v1/calls/call_0/listen") in proxy.requests)
        log((3, "call.score", {"passed": True}), path_part="/events")

    proxy.answer(200, {"call": "call_0"}, path_part="/simulations")
    log((1, "call.started", {}), (2, "room.opened", {}), path_part="/events")
    proxy.answer(404, {"detail": "the room is gone"}, path_part="/listen")
    with ThreadPoolExecutor() as pool:
        pool.submit(score_once_asked)
        played = simulate("--persona", "says-bye", "--listen", "--judge", url=proxy.url)
    assert (played.code, played.err.count("No sound")) == (0, 1)


@pytest.mark.usefixtures("simulate")
def test_ctrl_c_ends_the_call(org):
    # A shell's background job inherits an ignored SIGINT.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from pinecall_tui.cli.main import run; run()"
    )
    command = [sys.executable, "-c", program, "simulate", "--persona", "talks-on"]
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
