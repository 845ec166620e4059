"""A stand-in for a LiveKit server on loopback, enough for the real SDK to join, talk and hear.

It speaks real signalling, ICE, DTLS-SRTP and Opus. It has no TLS, TURN, video, resuming, active
speakers or single-connection mode (`/rtc/v1` is 404, so the SDK falls back to `/rtc`).

With `--tones` it runs alone: it prints a listen seat as one line of JSON, for a room in which a
caller hums at 440 Hz and an agent at 880 Hz.
"""

import argparse
import asyncio
import json
import os
import secrets
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from livekit.protocol import agent_dispatch
from livekit.protocol import room as room_service

from .dispatch import Dispatcher
from .rooms import Room
from .signalling import HOST, ConnectedSeat, keep_to_loopback
from .tokens import Tokens, describe_participant

TONES = (("caller", "STANDARD", 440), ("agent", "AGENT", 880))


class RoomServer:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._dispatcher = Dispatcher(tokens)
        self._rooms: dict[str, Room] = {}

    async def listen(self, port: int) -> str:
        """Start serving; the address."""
        keep_to_loopback()
        app = web.Application()
        app.router.add_get("/rtc", self._attend_participant)
        app.router.add_get("/rtc/validate", self._validate)
        app.router.add_get("/agent", self._dispatcher.attend_worker)
        app.router.add_post("/twirp/{service}/{verb}", self._answer_twirp)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, HOST, port).start()
        return f"ws://{HOST}:{runner.addresses[0][1]}"

    def room(self, name: str) -> Room:
        return self._rooms.setdefault(name, Room(name))

    async def _validate(self, request: Any) -> Any:
        self._tokens.read(request)
        return web.Response(text="success")

    async def _attend_participant(self, request: Any) -> Any:
        claims = self._tokens.read(request)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        room = self.room(claims["video"]["room"])
        await ConnectedSeat(room, describe_participant(claims), socket).attend()
        return socket

    async def _answer_twirp(self, request: Any) -> Any:
        """The four calls that the gateway makes."""
        self._tokens.read(request)
        body = await request.read()
        match request.match_info["verb"]:
            case "CreateDispatch":
                asked = agent_dispatch.CreateAgentDispatchRequest.FromString(body)
                answer = await self._dispatcher.dispatch(asked, self.room(asked.room))
            case "DeleteRoom":
                name = room_service.DeleteRoomRequest.FromString(body).room
                await self._rooms.pop(name, Room(name)).close()
                answer = room_service.DeleteRoomResponse()
            case "ListRooms":
                names = room_service.ListRoomsRequest.FromString(body).names or self._rooms
                found = [self._rooms[name].info for name in names if name in self._rooms]
                answer = room_service.ListRoomsResponse(rooms=found)
            case "ListParticipants":
                name = room_service.ListParticipantsRequest.FromString(body).room
                seated = [seat.info for seat in self._rooms.get(name, Room(name)).seats]
                answer = room_service.ListParticipantsResponse(participants=seated)
            case verb:
                refusal = {"code": "unimplemented", "msg": f"the stand-in has no {verb}"}
                return web.json_response(refusal, status=501)
        return web.Response(body=answer.SerializeToString(), content_type="application/protobuf")


async def serve_gateway() -> None:
    server = RoomServer(Tokens(os.environ["LIVEKIT_API_SECRET"]))
    await server.listen(urlsplit(os.environ["LIVEKIT_URL"]).port or 0)
    await asyncio.Future()


async def serve_tones() -> None:
    tokens = Tokens(secrets.token_hex(24))
    server = RoomServer(tokens)
    url = await server.listen(0)
    for identity, kind, hertz in TONES:
        await server.room("tones").add_tone(identity, kind, hertz)
    token = tokens.sign("ear", {"room": "tones", "hidden": True, "canPublish": False})
    seat = {"server_url": url, "participant_token": token, "identity": "ear", "call": "tones"}
    print(json.dumps(seat), flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tones", action="store_true", help="run alone, and print a seat")
    asyncio.run(serve_tones() if parser.parse_args().tones else serve_gateway())
