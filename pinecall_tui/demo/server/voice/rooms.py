"""Who is in a room, and what each of them is told about the others."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any

from livekit.protocol import models, rtc

from .tracks import Track, new_id


class Room:
    def __init__(self, name: str) -> None:
        self.info = models.Room(sid=new_id("RM"), name=name, creation_time=int(time.time()))
        self.seats: list[Seat] = []

    async def add_tone(self, identity: str, kind: str, hertz: int) -> None:
        """Seat a participant who hums."""
        seat = Seat(self, models.ParticipantInfo(identity=identity, kind=kind))
        track = Track(identity)
        self.seats.append(seat)
        seat.spawn(track.hum(hertz))
        await seat.publish(identity, track)

    async def close(self) -> None:
        for seat in list(self.seats):
            await seat.leave(models.ROOM_DELETED)


class Seat:
    """A participant. As it is, it has no connection: it can publish, and is told nothing."""

    def __init__(self, room: Room, info: Any) -> None:
        self.room = room
        self.info = info
        info.sid, info.state = new_id("PA"), info.ACTIVE
        self.tracks: list[Track] = []
        self.room_changed = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def others(self) -> list["Seat"]:
        return [seat for seat in self.room.seats if seat is not self]

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` until this seat is left."""
        self._tasks.append(asyncio.create_task(work))

    async def send(self, **message: Any) -> None:
        """Tell the participant one signal."""

    def deliver(self, packet: bytes) -> None:
        """Hand the participant a data packet."""

    async def disconnect(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def announce(self) -> None:
        self.info.version += 1
        for seat in [self] if self.info.permission.hidden else list(self.room.seats):
            await seat.send(update=rtc.ParticipantUpdate(participants=[self.info]))
            seat.room_changed.set()

    async def publish(self, client_id: str, track: Track) -> None:
        self.tracks.append(track)
        self.info.tracks.append(track.info)
        await self.send(track_published=rtc.TrackPublishedResponse(cid=client_id, track=track.info))
        await self.announce()

    async def leave(self, reason: int) -> None:
        if self not in self.room.seats:
            return
        self.room.seats.remove(self)
        await self.send(leave=rtc.LeaveRequest(reason=reason, action=rtc.LeaveRequest.DISCONNECT))
        self.info.state, self.info.disconnect_reason = self.info.DISCONNECTED, reason
        if not self.info.permission.hidden:
            await self.announce()
        await self.disconnect()
