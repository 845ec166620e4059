"""The room stand-in's rules. It needs the gateway's packages, so its Python runs the steps."""

import subprocess

import pytest

from pinecall_tui.demo.install import install_gateway, python_of
from pinecall_tui.demo.services import SERVER

PUBLISH_THEN_SOUND = """
import asyncio
from types import SimpleNamespace
from livekit.protocol import models
from server.voice.rooms import Room, Seat
from server.voice.signalling import ConnectedSeat
from server.voice.tracks import Track

class Publisher(Seat):
    async def send(self, **message):
        print(*message)
        told.set()

async def main():
    room, track = Room("room"), Track("voice")
    listener = ConnectedSeat(room, models.ParticipantInfo(), socket=None)
    await listener._subscribe(Publisher(room, models.ParticipantInfo()), track)
    await asyncio.sleep(0)
    print("sound")
    await track.relay(SimpleNamespace(payload=b"opus", timestamp=0), 0)
    await told.wait()

told = asyncio.Event()
asyncio.run(main())
"""


@pytest.mark.timeout(300)
def test_a_publisher_learns_of_its_listener_only_once_its_sound_arrives():
    python = python_of(install_gateway(lambda _: None, voice=True))
    variables = {"PYTHONPATH": str(SERVER.parent), "PYTHONSAFEPATH": "1"}
    said = subprocess.check_output([python, "-c", PUBLISH_THEN_SOUND], env=variables, text=True)
    assert said.split() == ["sound", "track_subscribed"]
