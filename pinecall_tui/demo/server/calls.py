"""A written call, played against the gateway from its first line to its verdicts."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .agents import DemoAgents
from .api import Api, GatewayRefused

CALLS_AT_ONCE = 4
# A caller's line, or a backend event: {"event": name, "data": {...}}.
Step = str | dict[str, Any]


@dataclass(frozen=True)
class Script:
    agent: str
    steps: Sequence[Step]
    query: dict[str, str] = field(default_factory=dict)  # contact, state, app...


async def play_call(
    api: Api,
    agents: DemoAgents,
    script: Script,
    on_open: Callable[[str], Awaitable[None]] | None = None,
) -> str:
    """The call's id, once it is sealed. `on_open` is given that id before the caller speaks."""
    query = {"agent": script.agent, **script.query}
    async with api.http.ws_connect(
        f"{api.url}/v1/chat", params=query, headers=api.headers
    ) as socket:
        call = str((await _read_entry(socket))["call"])
        if on_open:
            await on_open(call)
        # A line sent before the agent has set its state leaves a case with no opening state.
        await _read_past(socket, "state.changed")
        unheard = 0
        for step in script.steps:
            if isinstance(step, str):
                await socket.send_json({"text": step})  # the gateway takes frames in order
                unheard += 1
                continue
            if unheard:
                await _read_past(socket, *["turn.user"] * unheard, "turn.agent")
            unheard = 0
            agents.send_event(call, step["event"], step.get("data", {}))
            await _read_past(socket, "event.received")
        await socket.send_json({"hangup": True})
        async for _ in socket:
            pass
    await api.wait_until_sealed(call)
    return call


async def play_calls(api: Api, agents: DemoAgents, scripts: Sequence[Script]) -> list[str]:
    """The calls' ids, in the order of the scripts. A few are played side by side."""
    free_lines = asyncio.Semaphore(CALLS_AT_ONCE)

    async def play(script: Script) -> str:
        async with free_lines:
            return await play_call(api, agents, script)

    return await asyncio.gather(*map(play, scripts))


async def _read_entry(socket: Any) -> Any:
    message = await socket.receive(timeout=60)
    if not isinstance(message.data, str):
        raise GatewayRefused(f"the chat was closed: {message.data} {message.extra}")
    return message.json()


async def _read_past(socket: Any, *types: str) -> None:
    for wanted in types:
        while (await _read_entry(socket))["type"] != wanted:
            pass
