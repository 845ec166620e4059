"""Start the room stand-in and the gateway's own voice worker, which serves the sandbox."""

import asyncio
import os
import sys
from pathlib import Path

from ..processes import Processes
from ..stage import Stage, wait_until_listening

ENV = "sandbox"
NAME = "demo-voice"


async def start_voice(stage: Stage, processes: Processes, scratch: str) -> None:
    """Returns once the gateway can hand it a call."""
    ports = stage.state.ports
    # A process of its own, so that nothing else that the demo does makes a gap in the sound.
    processes.start("room", [sys.executable, "-m", f"{__package__}.room_server"], "TERM")
    settings = {
        "PINECALL_WORKER_KEY": await _fleet_key(stage),
        "PINECALL_FLEET": (await stage.operator("GET", "/ops/fleets"))[ENV],
        "PINECALL_WORKER_NAME": NAME,
        "PINECALL_WORKER_HTTP_PORT": str(ports["worker"]),
        "PINECALL_MAX_JOBS": "3",  # a call that is still being sealed must not delay the next
        "PINECALL_IDLE_PROCESSES": "1",
        "TMPDIR": scratch,
    }
    await wait_until_listening(ports["room"])
    argv = [str(Path(sys.executable).with_name("pinecall-runtime")), "worker", "start"]
    # Asked politely, it would wait for its calls to end.
    processes.start("worker", argv, "KILL", env=os.environ | settings)
    await wait_until_listening(ports["worker"])
    while not await _is_listed(stage):
        await asyncio.sleep(0.2)


async def _fleet_key(stage: Stage) -> str:
    secrets = stage.state.secrets
    if "fleet" not in secrets:
        request = {"env": ENV, "scopes": ["fleet"], "label": "voice worker"}
        secrets["fleet"] = (await stage.operator("POST", "/ops/orgs/default/keys", request))["key"]
    return secrets["fleet"]


async def _is_listed(stage: Stage) -> bool:
    workers = (await stage.operator("GET", "/ops/fleet"))["workers"]
    return any(worker["worker"] == NAME and worker["agent_name"] for worker in workers)
