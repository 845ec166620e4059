"""The room stand-in alone, with a caller who hums at 440 Hz and an agent at 880 Hz."""

import json
import subprocess
from contextlib import contextmanager

from pinecall_tui.demo.install import install_gateway, python_of
from pinecall_tui.demo.services import SERVER
from tests.support.namespace import is_inside

CALLER_HZ, AGENT_HZ = 440, 880


@contextmanager
def tones_room():
    """A listen seat, as the gateway words one. Leaving the block drops whoever sits in it."""
    assert is_inside(), "the SDK connects only in a namespace: see tests.support.namespace"
    python = python_of(install_gateway(lambda _: None, voice=True))
    argv = [python, "-m", "server.voice.room_server", "--tones"]
    variables = {"PYTHONPATH": str(SERVER.parent), "PYTHONSAFEPATH": "1"}
    with subprocess.Popen(argv, env=variables, stdout=subprocess.PIPE) as room:
        try:
            yield json.loads(room.stdout.readline())
        finally:
            room.kill()
