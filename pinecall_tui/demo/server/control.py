"""POST /control/<action>: how tests and benchmarks set a scene. It takes the operator's key."""

import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from . import orgs, rows
from .agents import DemoAgents
from .api import Api, GatewayRefused
from .calls import Script, Step, play_call, play_calls
from .model.luck import Luck
from .model.server import Knob, ScriptedModel
from .spoken import write_spoken_call


class Control:
    """An action's arguments are the fields of its request, and its reply is what it returns."""

    def __init__(
        self, operator: Api, agents: DemoAgents, model: ScriptedModel, database: Any
    ) -> None:
        self._operator = operator
        self._agents = agents
        self._model = model
        self._database = database
        self._setup: dict[str, str] = {}
        self._actions: dict[str, Callable[..., Awaitable[object]]] = {
            "create_org": self._create_org,
            "add_person": self._add_person,
            "add_token": self._add_token,
            "give_agents": self._give_agents,
            "set_quotas": self._set_quotas,
            "hold": agents.start,
            "release": agents.release,
            "chat": self._chat,
            "chats": self._chats,
            "spoken_call": self._spoken_call,
            "copy_cases": self._copy_cases,
            "copy_call": self._copy_call,
            "turn_knob": self._turn_knob,
            "set_luck": self._set_luck,
            "clear": self._clear,
        }

    def routes(self) -> list[Any]:
        return [web.post("/control/{action}", self._answer)]

    async def _answer(self, request: Any) -> Any:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(given, f"Bearer {self._operator.key}".encode()):
            return web.Response(status=401, text="this takes the operator's key")
        action = self._actions[request.match_info["action"]]
        try:
            return web.json_response(await action(**await request.json()))
        except GatewayRefused as refusal:
            return web.Response(status=409, text=str(refusal))

    async def _create_org(self, slug: str) -> dict[str, str]:
        org = await orgs.create_org(self._operator, slug)
        admin = await self._add_person(slug, "admin")
        await self._give_agents(org)
        if self._setup:  # the first org's rows, in place of thirteen requests
            await rows.write_setup(self._database, org, self._setup)
        else:
            await orgs.configure_org(self._operator.using(admin))
            self._setup = await rows.read_setup(self._database, org)
        return {"id": org, "admin": admin}

    async def _add_person(self, slug: str, part: str) -> str:
        return await orgs.add_person(self._operator, self._database, slug, part)

    async def _add_token(self, admin: str, env: str) -> str:
        return await orgs.add_token(self._operator.using(admin), env)

    async def _set_quotas(self, slug: str, limits: dict[str, int]) -> None:
        body = {"env": "sandbox", "quotas": {"limits": limits}}
        await self._operator("PUT", f"/ops/orgs/{slug}/quotas", body)

    async def _give_agents(self, org: str) -> None:
        await rows.give_agents(self._database, org, list(orgs.AGENTS))

    async def _chat(
        self, key: str, env: str, agent: str, steps: list[Step], query: dict[str, str]
    ) -> str:
        script = Script(agent, steps, query)
        return await play_call(self._operator.using(key, env), self._agents, script)

    async def _chats(self, key: str, env: str, agent: str, calls: list[list[Step]]) -> list[str]:
        scripts = [Script(agent, steps) for steps in calls]
        return await play_calls(self._operator.using(key, env), self._agents, scripts)

    async def _spoken_call(self, key: str, env: str, clip: str) -> str:
        return await write_spoken_call(self._operator.using(key, env), clip)

    async def _copy_cases(self, org: str, count: int, status: str) -> int:
        return await rows.copy_cases(self._database, org, count, status)

    async def _copy_call(self, call: str, ages_s: list[float]) -> list[str]:
        copies = await rows.copy_call(self._database, call, ages_s)
        await rows.count_copies(self._database, call, copies)
        return copies

    async def _turn_knob(self, roles: list[str], **knob: Any) -> None:
        await self._model.set_knobs(self._model.knobs | dict.fromkeys(roles, Knob(**knob)))

    async def _set_luck(self, rates: dict[str, float], seed: int) -> None:
        self._model.luck = Luck(rates, seed)

    async def _clear(self) -> None:
        self._model.luck = Luck()
        await self._model.set_knobs({})
        await self._agents.release_all()
