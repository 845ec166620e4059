"""The few ways in which the demo talks to its gateway."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import aiohttp

Found = TypeVar("Found")


class GatewayRefused(Exception):
    """The gateway answered with an error."""


async def wait_for(look: Callable[[], Awaitable[Found | None]], seconds: float = 60) -> Found:
    """The first thing that `look` finds."""
    pause_s = 0.03
    async with asyncio.timeout(seconds):
        while not (found := await look()):
            await asyncio.sleep(pause_s)
            pause_s = min(1.5 * pause_s, 0.25)  # each look takes the gateway from its work
    return found


@dataclass(frozen=True)
class Api:
    """The gateway, as one key sees it in one environment."""

    http: aiohttp.ClientSession
    url: str
    key: str
    env: str | None = None

    def using(self, key: str, env: str | None = None) -> "Api":
        return replace(self, key=key, env=env)

    @property
    def headers(self) -> dict[str, str]:
        named = {"pinecall-env": self.env} if self.env else {}
        return {"Authorization": f"Bearer {self.key}", **named}

    async def __call__(self, method: str, path: str, body: object = None) -> Any:
        url = f"{self.url}/v1{path}"
        async with self.http.request(method, url, json=body, headers=self.headers) as reply:
            if not reply.ok:
                raise GatewayRefused(f"{method} {path}: {reply.status} {await reply.text()}")
            return await reply.json() if await reply.read() else None

    async def wait_until_sealed(self, call: str) -> None:
        async def is_sealed() -> bool:
            try:
                return not (await self("GET", f"/calls/{call}/state"))["live"]
            except GatewayRefused:  # a simulation has its id before it has a call
                return False

        await wait_for(is_sealed)

    async def wait_for_case(self, call: str) -> Any:
        """A case is written a moment after its call is sealed."""

        async def find_case() -> Any:
            waiting = (await self("GET", "/evals/cases?status=pending"))["cases"]
            return next((case for case in waiting if case["source_call"] == call), None)

        return await wait_for(find_case, 20)

    async def play_run(self, **request: object) -> None:
        path = f"/evals/runs/{(await self('POST', '/evals/run', request))['id']}"
        while (await self("GET", path))["status"] == "running":
            await asyncio.sleep(0.25)
