"""The scripted model behind OpenAI's wire format."""

import asyncio
import io
import json
import re
import wave
import zlib
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from .luck import Luck
from .memory import embed
from .messages import Answer
from .parts import answer, role_of

SAMPLE_RATE = 24_000


@dataclass(frozen=True)
class Knob:
    """How one role misbehaves."""

    delay_s: float = 0
    status: int = 200
    # A request with these words waits until the knob is turned again. "" is in every request.
    pauses_at: str | None = None

    def pauses(self, body: dict[str, Any]) -> bool:
        return self.pauses_at is not None and self.pauses_at in json.dumps(body["messages"])


class ScriptedModel:
    def __init__(self) -> None:
        self.knobs: dict[str, Knob] = {}
        self.luck = Luck()
        self._turned = asyncio.Condition()

    async def set_knobs(self, knobs: dict[str, Knob]) -> None:
        async with self._turned:
            self.knobs = knobs
            self._turned.notify_all()

    def routes(self) -> list[Any]:
        return [
            web.post("/v1/chat/completions", self._complete),
            web.post("/v1/embeddings", _embed),
            web.post("/v1/audio/speech", _speak),
            web.route("*", "/twirp/{rest:.*}", _refuse_media),
        ]

    async def _complete(self, request: Any) -> Any:
        body = await request.json()
        async with self._turned:
            while (knob := self.knobs.get(role_of(body), Knob())).pauses(body):
                await self._turned.wait()
        await asyncio.sleep(knob.delay_s)
        if knob.status != 200:
            error = {"error": {"message": "the scripted model was told to fail"}}
            return web.json_response(error, status=knob.status)
        completion = _write_completion(body, answer(body, self.luck))
        if body.get("stream"):
            return web.Response(text=_as_stream(completion), content_type="text/event-stream")
        return web.json_response(completion)


def _write_completion(request: dict[str, Any], said: Answer) -> dict[str, Any]:
    asked = json.dumps(request["messages"])
    message: dict[str, Any] = {"role": "assistant"}
    if isinstance(said, str):
        message["content"], ending = said, "stop"
    else:
        function = {"name": said.name, "arguments": json.dumps(said.arguments)}
        call = {"index": 0, "id": f"t{zlib.crc32(asked.encode()):08x}", "type": "function"}
        message["tool_calls"], ending = [{**call, "function": function}], "tool_calls"
    read, wrote = len(asked) // 4, len(json.dumps(message)) // 4
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
    }


def _as_stream(completion: dict[str, Any]) -> str:
    """The same completion as server-sent events, a word at a time."""
    choice = completion["choices"][0]
    words = re.findall(r"\S+\s*", choice["message"].get("content", ""))
    deltas = [{"role": "assistant", "content": word} for word in words] or [choice["message"]]
    chunks: list[dict[str, Any]] = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks += [
        {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
        {"choices": [], "usage": completion["usage"]},
    ]
    head = {**completion, "object": "chat.completion.chunk", "usage": None}
    frames = [*(json.dumps(head | chunk) for chunk in chunks), "[DONE]"]
    return "".join(f"data: {frame}\n\n" for frame in frames)


async def _embed(request: Any) -> Any:
    given = (await request.json())["input"]
    texts = [given] if isinstance(given, str) else given
    rows = [
        {"object": "embedding", "index": index, "embedding": embed(text)}
        for index, text in enumerate(texts)
    ]
    return web.json_response({"object": "list", "data": rows})


async def _speak(_: Any) -> Any:
    """Half a second of silence: the gateway tries a voice before it saves settings with one."""
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(bytes(SAMPLE_RATE))
    return web.Response(body=sound.getvalue(), content_type="audio/wav")


async def _refuse_media(_: Any) -> Any:
    refusal = {"code": "unavailable", "msg": "the demo has no media server"}
    return web.json_response(refusal, status=503)
