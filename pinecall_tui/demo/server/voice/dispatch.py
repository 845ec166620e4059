"""Agent workers: each registers by name, is asked about a job, and is given a seat."""

from typing import Any

from aiohttp import WSMsgType, web
from livekit.protocol import agent, agent_dispatch

from .rooms import Room
from .tokens import Tokens
from .tracks import new_id


class Dispatcher:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._workers: dict[str, Any] = {}
        self._jobs: dict[str, Any] = {}

    async def attend_worker(self, request: Any) -> Any:
        self._tokens.read(request)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            if message.type is not WSMsgType.BINARY:
                continue
            said = agent.WorkerMessage.FromString(message.data)
            if said.HasField("register"):
                self._workers[said.register.agent_name] = socket
                await _send(socket, register=agent.RegisterWorkerResponse(worker_id=new_id("AW")))
            elif said.availability.available:
                await _send(socket, assignment=self._assign(said.availability))
        return socket

    async def dispatch(self, asked: Any, room: Room) -> Any:
        """Offer the room to the worker of that name. As with LiveKit, having none is no error."""
        name = asked.agent_name
        socket = self._workers.get(name)
        if socket is not None and not socket.closed:
            job = agent.Job(
                id=new_id("AJ"), room=room.info, metadata=asked.metadata, agent_name=name
            )
            self._jobs[job.id] = job
            await _send(socket, availability=agent.AvailabilityRequest(job=job))
        return agent_dispatch.AgentDispatch(id=new_id("AD"), agent_name=name, room=asked.room)

    def _assign(self, accepted: Any) -> Any:
        job = self._jobs.pop(accepted.job_id)
        token = self._tokens.sign(
            accepted.participant_identity,
            {"room": job.room.name},
            kind="agent",
            attributes=dict(accepted.participant_attributes),
        )
        return agent.JobAssignment(job=job, token=token)


async def _send(socket: Any, **message: Any) -> None:
    await socket.send_bytes(agent.ServerMessage(**message).SerializeToString())
