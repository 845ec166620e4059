"""A finished spoken call, written from a clip through the routes that a voice worker uses."""

import datetime
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .api import Api

CLIPS = Path(__file__).with_name("clips")
AGENT = "front-desk"
CALLER = "+15550123"
SLOW_CLIP = "slow-answers"

# The second of the call, the entry's type and its data.
Entry = tuple[float, str, dict[str, Any]]


async def write_spoken_call(worker: Api, clip_name: str) -> str:
    """The call's id, once it is sealed. `worker` names its environment."""
    clip = json.loads((CLIPS / f"{clip_name}.json").read_text())
    call = f"call_{uuid.uuid4().hex}"
    recording = write_recording(call, clip_name)
    await _open_call(worker, call)
    # The gateway moves a stamp in the future back to now, so the call is dated in the past.
    zero = time.time() - clip["duration_s"]
    happened = [
        *_opening(call, zero, worker.env),
        *_turns(clip, clip_name, zero),
        _ending(clip, zero),
    ]
    entries = [{"ts": zero + at, "type": kind, "data": data} for at, kind, data in happened]
    await worker("POST", f"/calls/{call}/entries", {"after": 0, "entries": entries})
    await worker("POST", f"/calls/{call}/done")
    summary = {"usage": [], "outcome": clip["lines"][-1]["text"], "recording": str(recording)}
    await worker("POST", f"/calls/{call}/sealed", summary)
    await worker.wait_until_sealed(call)
    return call


def write_recording(call: str, clip_name: str) -> Path:
    recording = Path(os.environ["PINECALL_RECORDINGS"]) / call / "audio.ogg"
    recording.parent.mkdir(parents=True)
    shutil.copyfile(CLIPS / f"{clip_name}.ogg", recording)
    return recording


async def _open_call(worker: Api, call: str) -> None:
    org = (await worker("GET", "/whoami"))["org"]
    context = {
        "call": call,
        "channel": "web",
        "direction": "inbound",
        "caller": CALLER,
        "route": {"org": org, "agent": AGENT, "channel": "web", "env": worker.env},
        "today": str(datetime.date.today()),
    }
    await worker("POST", "/calls", {"agent": AGENT, "context": context})


def _opening(call: str, zero: float, env: str | None) -> Iterator[Entry]:
    line = {"channel": "web", "direction": "inbound", "from": CALLER, "to": AGENT, "caller": None}
    yield 0, "call.started", {**line, "started_at": zero, "env": env, "medium": "voice"}
    yield 0, "room.opened", {"name": call, "sid": "RM_seeded", "channel": "web"}


def _turns(clip: Any, clip_name: str, zero: float) -> Iterator[Entry]:
    asked_at = None
    for number, line in enumerate(clip["lines"]):
        start, stop, side = line["start"], line["stop"], "user"
        metrics = {"started_speaking_at": zero + start, "stopped_speaking_at": zero + stop}
        # A caller's turn shares its id with the reply.
        turn = {"speech_id": f"speech_{(number + 1) // 2}", "text": line["text"]}
        if line["who"] == "agent":
            side, turn["interrupted"] = "agent", False
            metrics |= {"e2e_latency": round(start - asked_at, 3)} if asked_at else {}
        if clip_name == SLOW_CLIP and (asked_at or side == "user"):
            metrics |= _scripted_parts(metrics.get("e2e_latency"))
        asked_at = stop
        yield start, f"{side}.state", {"state": "speaking"}
        yield stop, f"turn.{side}", {**turn, "metrics": metrics}
        yield stop, f"{side}.state", {"state": "listening"}


def _scripted_parts(waited: float | None) -> dict[str, float]:
    """A caller's turn has no wait. In the agent's, the model is what is slow."""
    if waited is None:
        return {"transcription_delay": 0.3}
    return {"llm_node_ttft": round(waited - 0.6, 3), "tts_node_ttfb": 0.2}


def _ending(clip: Any, zero: float) -> Entry:
    seconds = clip["duration_s"]
    why = {"reason": "caller_hung_up", "ended_by": "caller"}
    return seconds, "call.ended", {**why, "ended_at": zero + seconds, "duration_s": seconds}
