"""A room's tracks as one stereo sound: the caller on the left, the agent on the right."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from pinecall_tui.audio.output import Samples

RATE = 48_000
CALLER, AGENT = 0, 1
# A track that ran dry waits for this much, so that one late frame makes one gap and not many.
CUSHION = RATE * 40 // 1000
# Past this the oldest is dropped: what is heard never falls behind the call.
MAX_BUFFERED = RATE * 100 // 1000
_SILENT = 0.002
_METER_RANGE_DB = 50
_METER_FALL_A_SECOND = 2.5


@dataclass
class _Track:
    side: int
    # Each frame, with when it came.
    frames: deque[tuple[Samples, float]] = field(default_factory=deque)
    buffered: int = 0
    is_flowing: bool = False

    def take(self, most: int) -> Samples:
        samples, came_at = self.frames.popleft()
        if len(samples) > most:
            self.frames.appendleft((samples[most:], came_at))
        self.buffered -= min(len(samples), most)
        return samples[:most]


class Mixer:
    """One thread adds and another reads. The meters need no reader."""

    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}
        self._lock = threading.Lock()
        self._peaks = [(0.0, 0.0), (0.0, 0.0)]
        # How often a track ran dry, and how long the frame last read had waited.
        self.gaps = 0
        self.waited_s = 0.0

    @property
    def buffered_s(self) -> float:
        with self._lock:
            return max((track.buffered for track in self._tracks.values()), default=0) / RATE

    def add(self, name: str, side: int, pcm: bytes | memoryview) -> None:
        """A frame of mono int16 at `RATE`."""
        samples = np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(32768)
        peak, now = float(np.abs(samples).max(initial=0)), time.monotonic()
        if (level := _level_of(peak)) >= self._level(side, now):
            self._peaks[side] = (level, now)
        with self._lock:
            track = self._tracks.setdefault(name, _Track(side))
            # A backlog is made up in the pauses, where nobody hears the cut.
            if peak < _SILENT and track.buffered > CUSHION:
                return
            track.frames.append((samples, now))
            track.buffered += len(samples)
            while track.buffered > MAX_BUFFERED:
                track.take(track.buffered - MAX_BUFFERED)

    def remove(self, name: str) -> None:
        with self._lock:
            self._tracks.pop(name, None)

    def read(self, frames: int) -> Samples:
        mixed = silence(frames)
        with self._lock:
            for track in self._tracks.values():
                track.is_flowing = track.is_flowing or track.buffered >= CUSHION
                if track.is_flowing:
                    self._mix_into(track, mixed[:, track.side])
        return mixed.clip(-1, 1, out=mixed)

    def _mix_into(self, track: _Track, channel: Samples) -> None:
        done = 0
        while track.frames and done < len(channel):
            self.waited_s = time.monotonic() - track.frames[0][1]
            samples = track.take(len(channel) - done)
            channel[done : done + len(samples)] += samples
            done += len(samples)
        if done < len(channel):
            track.is_flowing = False
            self.gaps += 1

    def levels(self) -> tuple[float, float]:
        now = time.monotonic()
        return self._level(CALLER, now), self._level(AGENT, now)

    def _level(self, side: int, now: float) -> float:
        level, at = self._peaks[side]
        return max(level - max(now - at, 0) * _METER_FALL_A_SECOND, 0.0)


def silence(frames: int) -> Samples:
    return np.zeros((frames, 2), np.float32)


def _level_of(peak: float) -> float:
    return max(1 + 20 * float(np.log10(peak)) / _METER_RANGE_DB, 0.0) if peak else 0.0
