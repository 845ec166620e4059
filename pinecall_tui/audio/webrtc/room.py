"""Listening to a LiveKit room: every audio track goes to the mixer, and nothing is published."""

import asyncio
import contextlib
import logging

from livekit import rtc

from pinecall_tui.audio.output import NoSound
from pinecall_tui.audio.webrtc.mixer import AGENT, CALLER, RATE, Mixer
from pinecall_tui.models.calls.seat import Seat

CONNECT_S = 10.0
_LEAVE_S = 1.0
_GIVEN_UP_S = 3.0
# The SDK's own queue is unbounded unless it is given a size, in frames of 10 ms.
_QUEUED_FRAMES = 20
_CALL_ENDINGS = (rtc.DisconnectReason.ROOM_DELETED, rtc.DisconnectReason.ROOM_CLOSED)
_UNREACHED = "No sound: the call's room cannot be joined. Check that a firewall lets WebRTC out."
_DROPPED = "No sound: the link to the call's room was lost. Check the network."


def quieten_sdk() -> None:
    """Its warnings would be printed over the screen, and can contain the seat's token."""
    logger = logging.getLogger("livekit")
    logger.handlers, logger.propagate = [logging.NullHandler()], False


async def listen_to_room(seat: Seat, mixer: Mixer) -> None:
    """Until the call ends, or this is cancelled."""
    if _leaving:
        # A join that overlaps one which was given up can take its seat and then hear nothing.
        await asyncio.wait(_leaving, timeout=_GIVEN_UP_S)
    room = rtc.Room()
    readers: dict[str, asyncio.Task[None]] = {}
    reasons: asyncio.Queue[int] = asyncio.Queue()

    def begin(track: rtc.Track, offer: rtc.TrackPublication, who: rtc.Participant) -> None:
        if track.kind == rtc.TrackKind.KIND_AUDIO and offer.sid not in readers:
            side = AGENT if who.kind == rtc.ParticipantKind.PARTICIPANT_KIND_AGENT else CALLER
            readers[offer.sid] = asyncio.create_task(_read(track, offer.sid, side, mixer))

    def end(_track: rtc.Track, offer: rtc.TrackPublication, _who: rtc.Participant) -> None:
        if reader := readers.pop(offer.sid, None):
            reader.cancel()

    room.on("track_subscribed", begin)
    room.on("track_unsubscribed", end)
    room.on("disconnected", reasons.put_nowait)
    joining = asyncio.create_task(room.connect(seat.server_url, seat.token))
    try:
        await asyncio.wait([joining], timeout=CONNECT_S)
        if not joining.done() or joining.exception():
            raise NoSound(_UNREACHED)
        if await reasons.get() not in _CALL_ENDINGS:
            raise NoSound(_DROPPED)
    finally:
        room.off("track_subscribed", begin)
        # A track's stream does not end with its room.
        for reader in readers.values():
            reader.cancel()
        await asyncio.gather(*readers.values(), return_exceptions=True)
        leaving = asyncio.create_task(_leave(room, joining))
        _leaving.add(leaving)
        leaving.add_done_callback(_leaving.discard)
        if joining.done():
            await asyncio.wait([leaving], timeout=_LEAVE_S)


_leaving: set[asyncio.Task[None]] = set()


async def _leave(room: rtc.Room, joining: asyncio.Task[None]) -> None:
    """A join cannot be called off: the SDK would take the seat anyway, and keep it."""
    with contextlib.suppress(rtc.ConnectError):
        await joining
        await room.disconnect()


async def _read(track: rtc.Track, name: str, side: int, mixer: Mixer) -> None:
    stream = rtc.AudioStream(track, capacity=_QUEUED_FRAMES, sample_rate=RATE, num_channels=1)
    try:
        async for event in stream:
            mixer.add(name, side, event.frame.data)
    finally:
        mixer.remove(name)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stream.aclose(), _LEAVE_S)
