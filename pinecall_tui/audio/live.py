"""Hearing a live call. The room and the speaker are on threads of their own; nothing blocks."""

import asyncio
import threading

from pinecall_tui.audio import webrtc
from pinecall_tui.audio.output import NoSound, Output, Samples, open_output
from pinecall_tui.models.calls.seat import Seat

_CLOSE_S = 1.0


def preload() -> None:
    """Blocks. The agent speaks as soon as its room opens, which is too late for a slow import."""
    try:
        room = webrtc.room
    except (ImportError, OSError):
        raise NoSound("No sound: the livekit package does not load. Install it again.") from None
    room.quieten_sdk()


class LiveSound:
    def __init__(self, device: str | None = None) -> None:
        self.is_muted = False
        self.volume = 1.0
        self.mixer: webrtc.mixer.Mixer | None = None
        self.output: Output | None = None
        self._device = device
        self._room_problem: str | None = None
        self._device_problem: str | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._room_tasks: list[asyncio.Task[None]] = []
        self._is_closed = False
        # The seat that is wanted now, whatever the threads are still busy with.
        self._seat: Seat | None = None
        self._output_lock = threading.Lock()

    @property
    def problem(self) -> str | None:
        """Why there is no sound."""
        return self._room_problem or self._device_problem

    @property
    def is_listening(self) -> bool:
        return self._seat is not None

    def levels(self) -> tuple[float, float]:
        """The caller's and the agent's, from 0 to 1, before mute and volume."""
        mixer = self.mixer
        return mixer.levels() if mixer and self._seat else (0.0, 0.0)

    def listen(self, seat: Seat) -> None:
        """Leaves the room that it was in."""
        if self._is_closed:
            return
        if self._loop is None:
            self._loop = _start_loop()
        self._move_to(seat)

    def leave(self) -> None:
        self._move_to(None)

    def set_device(self, name: str | None) -> None:
        self._device, self._device_problem = name, None
        self._sync_output_soon(reopen=True)

    def close(self) -> None:
        """Waits a moment at most for the seat to be given up."""
        self.leave()
        loop, self._loop, self._is_closed = self._loop, None, True
        if loop is None:
            return
        left = threading.Event()
        asyncio.run_coroutine_threadsafe(self._wait_for_rooms(left), loop)
        left.wait(_CLOSE_S)
        # Whoever has the lock is closing the speaker.
        if self._output_lock.acquire(timeout=_CLOSE_S):
            if self.output:
                self.output.close()
            self._output_lock.release()

    async def _wait_for_rooms(self, left: threading.Event) -> None:
        await asyncio.gather(*self._room_tasks, return_exceptions=True)
        left.set()
        loop = asyncio.get_running_loop()
        await asyncio.gather(
            *asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True
        )
        loop.stop()

    def _move_to(self, seat: Seat | None) -> None:
        self._seat, self.mixer, self._room_problem = seat, None, None
        if self._loop:
            self._loop.call_soon_threadsafe(self._switch_room, seat)
            self._sync_output_soon()

    def _switch_room(self, seat: Seat | None) -> None:
        self._room_tasks = [task for task in self._room_tasks if not task.done()]
        for task in self._room_tasks:
            if not task.cancelling():
                task.cancel()
        if seat and seat is self._seat:
            self._room_tasks.append(asyncio.create_task(self._listen(seat)))

    async def _listen(self, seat: Seat) -> None:
        problem = None
        try:
            preload()
            self.mixer = mixer = webrtc.mixer.Mixer()
            await webrtc.room.listen_to_room(seat, mixer)
        except NoSound as error:
            problem = str(error)
        except Exception as error:
            # Its message may contain the token, and the call goes on without sound.
            problem = f"No sound: livekit failed with {type(error).__name__}. Try upgrading it."
        if seat is self._seat:
            self._room_problem, self._seat = problem, None
            self._sync_output_soon()

    def _sync_output_soon(self, *, reopen: bool = False) -> None:
        threading.Thread(target=self._sync_output, args=(reopen,), daemon=True).start()

    def _sync_output(self, reopen: bool) -> None:
        """The device is open only while there is a room to listen to."""
        with self._output_lock:
            if (output := self.output) and (reopen or self._device_problem or not self._seat):
                self.output = None
                output.close()
            if self._seat and self.output is None:
                self._open_speaker()

    def _open_speaker(self) -> None:
        self._device_problem = None
        try:
            self.output = open_output(
                self._next_block,
                rate=webrtc.mixer.RATE,
                device=self._device,
                on_lost=self._note_lost,
            )
        except NoSound as problem:
            self._note_lost(problem)

    def _note_lost(self, problem: NoSound) -> None:
        self._device_problem = str(problem)

    def _next_block(self, frames: int) -> Samples:
        mixer = self.mixer
        block = mixer.read(frames) if mixer else webrtc.mixer.silence(frames)
        block *= 0 if self.is_muted else self.volume
        return block


def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    # The SDK leaves tasks of its own failing as a room ends; asyncio would print them.
    loop.set_exception_handler(lambda _loop, _context: None)

    def run() -> None:
        loop.run_forever()
        loop.close()

    threading.Thread(target=run, name="listener", daemon=True).start()
    return loop
