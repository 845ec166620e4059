"""What runs inside the supervisor: the scripted model, the agents, and their connections."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
import asyncpg
from aiohttp import web

from .agents import DemoAgents
from .api import Api
from .control import Control
from .model.server import ScriptedModel
from .state import State
from .voice.speech import Speech


@dataclass(frozen=True)
class Stage:
    state: State
    operator: Api
    agents: DemoAgents
    model: ScriptedModel
    database: Any  # an asyncpg pool

    def api(self, part: str, env: str) -> Api:
        """The gateway as one of the demo's people or tokens sees it."""
        return self.operator.using(self.state.keys[part], env)


@asynccontextmanager
async def open_stage(state: State, espeak: str | None) -> AsyncIterator[Stage]:
    """Serve the scripted model, and wait for the gateway to answer."""
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession())
        operator = Api(http, state.url, state.secrets["operator"])
        database = await asyncpg.create_pool(state.database_url, min_size=0, max_size=2)
        stack.callback(database.terminate)
        agents, model = DemoAgents(state.url), ScriptedModel()
        app = web.Application(client_max_size=2**24)
        if espeak:  # added first, so it answers in place of the model's silence
            app.add_routes(Speech(espeak).routes())
        app.add_routes([*model.routes(), *Control(operator, agents, model, database).routes()])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", state.ports["model"]).start()
        stack.push_async_callback(agents.release_all)
        await wait_until_listening(state.ports["gateway"])
        yield Stage(state, operator, agents, model, database)


async def wait_until_listening(port: int) -> None:
    while True:
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", port)
        except OSError:
            await asyncio.sleep(0.05)
        else:
            writer.close()
            return
