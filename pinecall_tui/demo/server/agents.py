"""The template's agents, run on the real SDK for whichever keys ask."""

import asyncio
import functools
from pathlib import Path
from typing import Any

import pinecall
from pinecall.serve._loading import Served, load_served

TEMPLATE = Path(__file__).resolve().parent.parent / "template"


@functools.cache
def _load_agent(slug: str) -> Any:
    return load_served(Served(TEMPLATE / "agents" / slug / "agent.py", slug))


class DemoAgents:
    """To the gateway, each one is a process of its own."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._running: dict[str, Any] = {}

    async def start(self, key: str, agent: str, env: str) -> str:
        """The id of the app that now runs the agent."""
        process = await pinecall.hold(_load_agent(agent), url=self._url, api_key=key, env=env)
        app = str(process.mounted[0].agent.app)
        self._running[app] = process
        return app

    async def release(self, app: str) -> None:
        await self._running.pop(app).close()

    async def release_all(self) -> None:
        await asyncio.gather(*map(self.release, list(self._running)))

    def send_event(self, call: str, name: str, data: dict[str, Any]) -> None:
        """Tell a live call of something that happened in the clinic's backend."""
        live = (
            call
            for process in self._running.values()
            for call in process.mounted[0].agent.calls.live
        )
        {live_call.id: live_call for live_call in live}[call].event(name, data)
