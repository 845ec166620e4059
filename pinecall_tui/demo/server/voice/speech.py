"""A speech vendor behind OpenAI's two audio routes.

espeak-ng speaks. The ears recognise nothing: they repeat the caller's oldest unheard line, which
is why two spoken calls at once would hear each other's words.
"""

import asyncio
import re
import time
from collections import deque
from typing import Any

from aiohttp import web

VOICES = {"agent": "en-us+f3", "caller": "en-gb+m3"}
FORGOTTEN_AFTER_S = 30


class Speech:
    def __init__(self, espeak: str) -> None:
        self._espeak = espeak
        self._unheard: deque[tuple[float, str]] = deque()

    def routes(self) -> list[Any]:
        return [
            web.post("/v1/audio/speech", self._speak),
            web.post("/v1/audio/transcriptions", self._repeat),
        ]

    async def _speak(self, request: Any) -> Any:
        body = await request.json()
        side = "caller" if body["voice"] == "caller" else "agent"
        if side == "caller":
            self._unheard.append((time.monotonic(), body["input"]))
        words = re.sub(r"[.,;!?]", " ", body["input"])  # a pause would make two turns of one line
        argv = [self._espeak, "-z", "-v", VOICES[side], "--stdout"]
        pipe = asyncio.subprocess.PIPE
        espeak = await asyncio.create_subprocess_exec(*argv, stdin=pipe, stdout=pipe)
        sound, _ = await espeak.communicate(words.encode())
        if espeak.returncode:
            return web.json_response({"error": {"message": "espeak-ng failed"}}, status=500)
        return web.Response(body=sound, content_type="audio/wav")

    async def _repeat(self, request: Any) -> Any:
        await request.read()
        while self._unheard:
            said_at, line = self._unheard.popleft()
            if time.monotonic() - said_at < FORGOTTEN_AFTER_S:
                return web.json_response({"text": line})
        return web.json_response({"text": ""})
