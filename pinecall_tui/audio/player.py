"""Plays a recording. A thread opens the speaker and decodes ahead; the callback only copies."""

import threading
from collections import deque
from contextlib import closing

import numpy as np

from pinecall_tui.audio.output import Samples, open_output
from pinecall_tui.audio.recording import Recording
from pinecall_tui.core.errors import Problem

_BLOCKS_AHEAD = 10
_TAIL_S = 0.05
_CLOSE_WITHIN_S = 2.0


class Player:
    """Only `close` waits. Whatever stops the sound is left in `problem`."""

    def __init__(self, recording: Recording, device: str | None = None) -> None:
        self.recording = recording
        self.problem: str | None = None
        self.is_playing = False
        self.is_muted = False
        self.volume = 1.0
        self._device = device
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._is_closed = self._has_failed = False
        self._blocks: deque[Samples] = deque()
        # Each seek begins a new pass, and what was decoded for the last one is thrown away.
        self._pass = 0
        self._first_frame = self._frames_given = 0
        self._latency_s = 0.0

    @property
    def position_s(self) -> float:
        """What is leaving the speaker now."""
        with self._changed:
            heard_s = max(self._frames_given / self.recording.rate - self._latency_s, 0.0)
            return min(self._first_frame / self.recording.rate + heard_s, self.recording.duration_s)

    def play(self, from_s: float | None = None) -> None:
        """From where it is, unless told; at the end, from the start."""
        with self._changed:
            if self._is_closed or (self.is_playing and from_s is None):
                return
            if from_s is None:
                from_s = self.position_s if self.position_s < self.recording.duration_s else 0.0
            self.is_playing, self.problem = True, None
            self.seek(from_s)
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="player", daemon=True)
                self._thread.start()

    def pause(self) -> None:
        with self._changed:
            self.is_playing = False
            self.seek(self.position_s)

    def seek(self, seconds: float) -> None:
        with self._changed:
            within_s = min(max(seconds, 0.0), self.recording.duration_s)
            self._first_frame, self._frames_given = round(within_s * self.recording.rate), 0
            self._pass += 1
            self._blocks.clear()
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self.pause()
        if self._thread:
            self._thread.join(_CLOSE_WITHIN_S)

    def _fail(self, why: object) -> None:
        with self._changed:
            self.problem, self._has_failed = str(why), True
            self.pause()

    def _run(self) -> None:
        while self._wait_for_play():
            try:
                self._play_until_paused()
            except Problem as problem:
                self._fail(problem)

    def _wait_for_play(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self.is_playing or self._is_closed)
            self._has_failed = False
            return not self._is_closed

    def _play_until_paused(self) -> None:
        rate = self.recording.rate
        output = open_output(self._next_block, rate=rate, device=self._device, on_lost=self._fail)
        with closing(output):
            self._latency_s = output.latency_s
            while self.is_playing and not self._has_failed:
                self._decode_pass()

    def _decode_pass(self) -> None:
        with self._changed:
            this_pass, first_frame = self._pass, self._first_frame
        with closing(self.recording.blocks(first_frame)) as blocks:
            if not all(self._queue(block, this_pass, _BLOCKS_AHEAD) for block in blocks):
                return
        # Silence pushes the last word out of the device's own buffer.
        tail = np.zeros((round((self._latency_s + _TAIL_S) * self.recording.rate), 2), np.float32)
        with self._changed:
            if self._queue(tail, this_pass, 0):
                self.is_playing = False
                self.seek(self.recording.duration_s)

    def _queue(self, block: Samples, this_pass: int, max_left: int) -> bool:
        """Waits until so few blocks are left. False when a seek or a pause ended the pass."""

        def is_over() -> bool:
            return self._pass != this_pass or not self.is_playing

        with self._changed:
            if not is_over():
                self._blocks.append(block)
            self._changed.wait_for(lambda: is_over() or len(self._blocks) <= max_left)
            return not is_over()

    def _next_block(self, frames: int) -> Samples:
        sound, filled = np.zeros((frames, 2), np.float32), 0
        with self._changed:
            while self._blocks and filled < frames:
                block = self._blocks.popleft()
                taken = min(len(block), frames - filled)
                sound[filled : filled + taken] = block[:taken]
                filled += taken
                if taken < len(block):
                    self._blocks.appendleft(block[taken:])
                else:
                    self._changed.notify_all()
            self._frames_given += filled
        sound *= 0.0 if self.is_muted else self.volume
        return sound
