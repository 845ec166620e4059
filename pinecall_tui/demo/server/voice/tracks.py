"""Published sound, copied to each subscriber as the Opus packets that it came in."""

import asyncio
import itertools
import secrets
import time
from fractions import Fraction
from typing import Any

import av
import numpy as np
from aiortc import MediaStreamTrack
from livekit.protocol import models

RATE = 48_000
FRAME = 960  # 20 ms
TICK = Fraction(1, RATE)
TONE_AMPLITUDE = 8000


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(6)}"


class Tap(MediaStreamTrack):  # type: ignore[misc]
    """One subscriber's copy of one track, from the moment its connection is up."""

    kind = "audio"

    def __init__(self, sid: str) -> None:
        super().__init__()
        self._id = sid  # the SDK matches a track to its publication by this
        self._packets: asyncio.Queue[Any] = asyncio.Queue()
        self._is_read = False

    def offer(self, packet: Any) -> None:
        if self._is_read and self.readyState == "live":
            self._packets.put_nowait(packet)

    async def recv(self) -> Any:
        self._is_read = True
        return await self._packets.get()


class Track:
    """A published microphone."""

    def __init__(self, name: str, source: int = models.MICROPHONE) -> None:
        self.info = models.TrackInfo(
            sid=new_id("TR"), type=models.AUDIO, name=name, source=source, mime_type="audio/opus"
        )
        self.is_flowing = asyncio.Event()
        self._taps: list[Tap] = []

    def tap(self) -> Tap:
        self._taps.append(Tap(self.info.sid))
        return self._taps[-1]

    async def relay(self, packet: Any, arrival_time_ms: int) -> None:
        """Take an RTP packet, with the signature of the aiortc method that this replaces."""
        if packet.payload:
            self._push(packet.payload, packet.timestamp)

    async def hum(self, hertz: int) -> None:
        """Send a steady tone in real time, until cancelled."""
        opus = av.CodecContext.create("libopus", "w")
        opus.format, opus.layout, opus.sample_rate, opus.time_base = "s16", "mono", RATE, TICK
        began = time.monotonic()
        for first in itertools.count(0, FRAME):
            wave = np.sin(2 * np.pi * hertz * np.arange(first, first + FRAME) / RATE)
            samples = (TONE_AMPLITUDE * wave).astype(np.int16)
            frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
            frame.sample_rate, frame.pts = RATE, first
            for packet in opus.encode(frame):
                self._push(bytes(packet), first)
            await asyncio.sleep(began + (first + FRAME) / RATE - time.monotonic())

    def _push(self, opus: bytes, timestamp: int) -> None:
        self.is_flowing.set()
        packet = av.Packet(opus)
        packet.pts, packet.time_base = timestamp, TICK
        for tap in self._taps:
            tap.offer(packet)
