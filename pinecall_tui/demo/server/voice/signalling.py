"""A seat with an SDK behind it: LiveKit's signalling, and a WebRTC connection each way."""

import asyncio
import itertools
import time
from contextlib import suppress
from typing import Any

import aioice.ice
from aiohttp import WSMsgType
from aiortc import RTCBundlePolicy, RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from livekit.protocol import models, rtc

from .rooms import Room, Seat
from .tracks import Tap, Track

HOST = "127.0.0.1"
CONNECT_S = 5


def keep_to_loopback() -> None:
    """Left alone, aioice binds every interface except this one."""
    aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: [HOST]


def _new_connection() -> Any:
    # The empty list matters: left unset, aiortc asks a public STUN host.
    settings = RTCConfiguration(iceServers=[], bundlePolicy=RTCBundlePolicy.MAX_BUNDLE)
    return RTCPeerConnection(settings)


class ConnectedSeat(Seat):
    def __init__(self, room: Room, info: Any, socket: Any) -> None:
        super().__init__(room, info)
        self._socket = socket
        self._taps: dict[str, Tap] = {}
        self._answered = asyncio.Event()
        self._down, self._up = _new_connection(), _new_connection()
        self._data = self._down.createDataChannel("_reliable")
        self._down.createDataChannel("_lossy", ordered=False, maxRetransmits=0)
        self._up.on("datachannel", lambda channel: channel.on("message", self._forward))

    async def attend(self) -> None:
        """Join the room, and stay until the socket closes."""
        shown = [seat.info for seat in self.room.seats if not seat.info.permission.hidden]
        self.room.seats.append(self)
        welcome = rtc.JoinResponse(
            room=self.room.info,
            participant=self.info,
            other_participants=shown,
            subscriber_primary=True,
            ping_interval=5,
            ping_timeout=15,
        )
        try:
            await self.send(join=welcome)
            await self.announce()
            self.spawn(self._keep_offering())
            async for message in self._socket:
                if message.type is WSMsgType.BINARY and self in self.room.seats:
                    await self._obey(rtc.SignalRequest.FromString(message.data))
        finally:
            await asyncio.shield(self.leave(models.SIGNAL_CLOSE))

    async def send(self, **message: Any) -> None:
        if not self._socket.closed:
            with suppress(ConnectionError):
                await self._socket.send_bytes(rtc.SignalResponse(**message).SerializeToString())

    def deliver(self, packet: bytes) -> None:
        if self._data.readyState == "open":
            self._data.send(packet)

    async def disconnect(self) -> None:
        await super().disconnect()
        for tap in self._taps.values():
            tap.stop()
        await asyncio.gather(self._down.close(), self._up.close())

    def _forward(self, raw: bytes) -> None:
        packet = models.DataPacket.FromString(raw)
        packet.participant_identity, packet.participant_sid = self.info.identity, self.info.sid
        named = packet.destination_identities
        for seat in self.others:
            if not named or seat.info.identity in named:
                seat.deliver(packet.SerializeToString())

    async def _keep_offering(self) -> None:
        """Offer this seat every track that it lacks, one exchange at a time."""
        for number in itertools.count(1):
            self.room_changed.clear()
            published = [(seat, track) for seat in self.others for track in seat.tracks]
            lacking = [pair for pair in published if pair[1].info.sid not in self._taps]
            for seat, track in lacking:
                await self._subscribe(seat, track)
            if lacking or number == 1:
                self._answered.clear()
                await self.send(offer=await _describe(self._down, number))
                await self._answered.wait()
                await _until_connected(self._down)
            await self.room_changed.wait()

    async def _subscribe(self, seat: Seat, track: Track) -> None:
        sid = track.info.sid
        self._taps[sid] = track.tap()
        sender = self._down.addTransceiver(self._taps[sid], "sendonly").sender
        sender._stream_id = f"{seat.info.sid}|{sid}"  # how the SDK learns whose track it is
        seat.spawn(_tell_publisher(seat, track))

    async def _answer(self, offer: Any) -> None:
        if self._up.remoteDescription:
            await _until_connected(self._up)
        await self._up.setRemoteDescription(RTCSessionDescription(offer.sdp, "offer"))
        # Sections come in the order that the tracks were announced in. Their packets are taken
        # before aiortc decodes them: coding each copy again falls seconds behind on two cores.
        receivers = [receiver for receiver in self._up.getReceivers() if receiver.track]
        for receiver, track in zip(receivers, self.tracks, strict=False):
            receiver._handle_rtp_packet = track.relay
        await self.send(answer=await _describe(self._up, offer.id))

    async def _obey(self, asked: Any) -> None:
        # Trickled candidates are dropped: the SDK's own checks reach us and reveal its address.
        match asked.WhichOneof("message"):
            case "answer":
                answer = RTCSessionDescription(asked.answer.sdp, "answer")
                await self._down.setRemoteDescription(answer)
                self._answered.set()
            case "offer":
                await self._answer(asked.offer)
            case "add_track" if self.info.permission.can_publish:
                added = asked.add_track
                await self.publish(added.cid, Track(added.name, added.source))
            case "update_metadata":
                self.info.attributes.update(asked.update_metadata.attributes)
                await self.announce()
                done = rtc.RequestResponse(request_id=asked.update_metadata.request_id)
                await self.send(request_response=done)
            case "ping_req":
                now_ms = int(time.time() * 1000)
                pong = rtc.Pong(last_ping_timestamp=asked.ping_req.timestamp, timestamp=now_ms)
                await self.send(pong_resp=pong)
            case "leave":
                await self.leave(models.CLIENT_INITIATED)


async def _tell_publisher(seat: Seat, track: Track) -> None:
    """An agent is silent until told, and the SDK drops the news while it is still publishing."""
    await track.is_flowing.wait()
    await seat.send(track_subscribed=rtc.TrackSubscribed(track_sid=track.info.sid))


async def _until_connected(connection: Any) -> None:
    """aiortc never starts a track that is negotiated while the handshake is still under way."""
    with suppress(TimeoutError):
        async with asyncio.timeout(CONNECT_S):
            while connection.connectionState in ("new", "connecting"):
                await asyncio.sleep(0.01)


async def _describe(connection: Any, number: int) -> Any:
    """Our offer or answer, whichever is due."""
    await connection.setLocalDescription()
    ours = connection.localDescription
    return rtc.SessionDescription(type=ours.type, sdp=ours.sdp, id=number)
