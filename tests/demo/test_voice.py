"""`demo --voice`. Its start is slow, so one test checks all that needs the voice worker."""

import io
import json
import os
import re
import shutil
import signal
from contextlib import closing
from pathlib import Path

import pytest
import soundfile

from pinecall_tui.core.errors import Problem
from pinecall_tui.demo import services
from pinecall_tui.demo.project import ensure_project
from tests.support import speaker as speakers
from tests.support.checks import separate_checks
from tests.support.envelopes import envelope, likeness
from tests.support.gateway import Gateway, make_fresh_home
from tests.support.namespace import in_namespace, prioritize_session
from tests.support.needs import need
from tests.support.org import Org
from tests.support.pilot import open_app
from tests.support.processes import descendants_of, list_processes
from tests.support.waiting import until

ASKED, ANSWERED = "How much is a cleaning?", "A cleaning costs 45 euros."
ALIKE = 0.65
AUDIBLE = 0.03


@pytest.fixture
def voice_home():
    need(shutil.which("espeak-ng"), "needs espeak-ng")
    with make_fresh_home() as home:
        yield home


@pytest.fixture
def voice_gateway(voice_home):
    with services.run_services(voice_home, "empty", print, voice=True) as running:
        prioritize_session(supervisor_of(voice_home))
        gateway = Gateway(running)
        with closing(gateway.http):
            yield gateway
    for name in ("room", "worker", "supervisor"):  # shown if the test failed
        print(f"{name}.log ends:\n{(voice_home / f'{name}.log').read_text()[-1500:]}")


async def simulate_by_keys(org):
    async with open_app(org, agent="front-desk", size=(160, 48)) as user:
        await user.press("4")
        await user.sees("[Personas]")
        await user.press("]", "r")
        await user.sees("Simulate calls to front-desk", "a-price-checker")
        await user.press("space", "tab", "down", "space")
        await user.sees("[x] a-price-checker", "(•) spoken")
        await user.press("enter")
        await user.sees(ASKED, ANSWERED, "Nothing the agent read says 45 euros.", seconds=120)
        assert "No sound" not in user.words


def recording_of_only_call(org):
    (call,) = org.api()("GET", "/v1/sessions")["calls"]
    headers = {"Authorization": f"Bearer {org.admin}", "pinecall-env": "sandbox"}
    reply = org.gateway.http.get(f"{org.url}/v1/calls/{call['call']}/recording", headers=headers)
    return soundfile.read(io.BytesIO(reply.raise_for_status().content))


def check_both_sides_were_heard(speaker, org):
    heard = envelope(speaker.samples(), speakers.RATE)
    recorded = envelope(*recording_of_only_call(org))
    assert likeness(heard, recorded) > ALIKE
    assert min(heard.max(axis=0)) > AUDIBLE
    # The measure tells the sides apart, on this very call.
    assert likeness(heard[:, ::-1], recorded) < ALIKE
    assert likeness(heard * [0, 1], recorded) < ALIKE


def check_a_golden_plays_aloud(cli, org):
    ensure_project(Path.cwd() / "project", org.gateway.environment)
    os.chdir("project")
    golden = ("--agent", "front-desk", "--grep", "says-goodbye")
    played = cli("test", "--voice", "--team", "--json", *golden, key=org.admin, url=org.url)
    assert played.code == 0, played.out + played.err
    (call,) = set(re.findall(r"call_[0-9a-f]{32}", played.out))
    entries = org.api()("GET", f"/v1/calls/{call}/events")["entries"]
    assert "room.opened" in [entry["type"] for entry in entries]


def supervisor_of(home):
    parents = list_processes()
    (supervisor,) = {parents[int(pid)] for pid in json.loads((home / "processes.json").read_text())}
    return supervisor


def check_a_kill_leaves_nothing(home):
    supervisor = supervisor_of(home)
    family = descendants_of(supervisor, list_processes())
    os.kill(supervisor, signal.SIGKILL)
    until(lambda: not family & list_processes().keys())


@pytest.mark.alone
@pytest.mark.timeout(420)
@in_namespace
async def test_a_spoken_simulation_sounds_like_its_recording(
    speaker, voice_gateway, voice_home, cli
):
    org = Org(voice_gateway)
    org.hold()
    persona = {"goal": f'I ask "{ASKED}"', "style": "Brief."}
    org.api()("PUT", "/v1/agents/front-desk/personas/a-price-checker", persona)

    with separate_checks() as check:
        with check("a simulation is heard"):
            await simulate_by_keys(org)
            check_both_sides_were_heard(speaker, org)
        with check("a golden plays aloud"):
            check_a_golden_plays_aloud(cli, org)
        check_a_kill_leaves_nothing(voice_home)


def test_without_espeak_it_says_what_stands_in_and_what_to_install(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    refused = cli("demo", "--voice", "--headless")
    assert refused.code == 2
    assert "replaces LiveKit" in refused.err
    assert "apt install espeak-ng" in refused.err


def test_it_does_not_join_a_demo_that_has_no_voice(gateway):
    need(shutil.which("espeak-ng"), "needs espeak-ng")
    with (
        pytest.raises(Problem, match="running without voice"),
        services.run_services(gateway.home, "empty", print, voice=True),
    ):
        pass
    assert gateway.http.get(f"{gateway.url}/v1/whoami").status_code == 401  # still there
