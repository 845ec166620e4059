"""The one owner of the speaker: it plays a live call or a recording, never both."""

import threading
from collections.abc import Callable

from pinecall_tui import audio, gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Refused

_WARM_UP_S = 5
_VOLUME_STEP = 10
_CALL_IS_OVER = 409


class Speaker:
    """Any thread may use it. Only `warm_up` and `close` block."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.device = session.config.audio_device or None
        self.is_muted = False
        self.percent = 100
        # The live call that was last asked for, until it is stopped or a recording takes over.
        self.call_id: str | None = None
        self._live = audio.child_process.SoundProcess(self.device, self._report_problem)
        self._player: audio.player.Player | None = None
        self._refusal: str | None = None
        # Identifies the newest request for a seat, so that a late reply is ignored.
        self._request: object = None
        self._on_problem: Callable[[str], object] | None = None
        self._reported: str | None = None
        self._lock = threading.RLock()

    @property
    def problem(self) -> str | None:
        """One line on why the live call is not heard."""
        return (self._refusal or self._live.problem) if self.call_id else None

    def levels(self) -> tuple[float, float]:
        """The live caller's and agent's, from 0 to 1."""
        return self._live.levels()

    def warm_up(self) -> None:
        """Call it before a spoken call starts, or the first words are missed."""
        with self._lock:
            self._live.start()
        self._live.is_ready.wait(_WARM_UP_S)

    def listen(
        self, call_id: str, env: str, on_problem: Callable[[str], object] | None = None
    ) -> None:
        """The call's room must be open. `on_problem` may be called on another thread."""
        with self._lock:
            if call_id == self.call_id:
                return
            self.stop_listening()
            self._pause_player()
            self.call_id, self._on_problem = call_id, on_problem
            if lack := self._session.identity.lacks("supervise"):
                self._refusal = f"No sound. {lack}"
                self._report_problem()
                return
            self._request = request = object()
            threading.Thread(target=self._join, args=(request, call_id, env), daemon=True).start()

    def stop_listening(self) -> None:
        with self._lock:
            self.call_id = self._refusal = self._request = self._reported = None
            self._live.leave()

    def player_for(self, recording: "audio.recording.Recording") -> "audio.player.Player":
        """Whatever was playing stops. Give the player back with `release`."""
        with self._lock:
            self.stop_listening()
            self._pause_player()
            self._player = audio.player.Player(recording, self.device)
            self._apply_volume()
            return self._player

    def release(self, player: "audio.player.Player") -> None:
        """It falls silent at once. The device can be slow to close, so that is not awaited."""
        player.pause()
        threading.Thread(target=player.close, daemon=True).start()

    def toggle_mute(self) -> None:
        self.is_muted = not self.is_muted
        self._apply_volume()

    def step_volume(self, steps: int) -> None:
        """Turning it up also unmutes."""
        self.percent = min(max(self.percent + steps * _VOLUME_STEP, _VOLUME_STEP), 100)
        self.is_muted = self.is_muted and steps < 0
        self._apply_volume()

    def use_device(self, name: str | None) -> None:
        """A live call moves at once; a recording pauses, and goes on there."""
        with self._lock:
            self.device = name
            self._live.set_device(name)
            self._pause_player()

    def close(self) -> None:
        with self._lock:
            self.call_id = self._request = None
        self._live.close()
        if self._player:
            self._player.close()

    def _join(self, request: object, call_id: str, env: str) -> None:
        with self._lock:
            if self._request is not request:
                return
            self._live.start()
        try:
            seat = gateway.listening.take_seat(self._session.home_gateway.in_env(env), call_id)
        except Problem as problem:
            is_over = isinstance(problem, Refused) and problem.status == _CALL_IS_OVER
            with self._lock:
                if self._request is request and not is_over:
                    self._refusal = f"No sound. {problem}"
                    self._report_problem()
            return
        with self._lock:
            if self._request is request:
                self._live.listen(seat)

    def _apply_volume(self) -> None:
        # Squared, so that each step sounds about as large as the last.
        volume = (self.percent / 100) ** 2
        with self._lock:
            self._live.set_loudness(self.is_muted, volume)
            if self._player:
                self._player.is_muted, self._player.volume = self.is_muted, volume

    def _report_problem(self) -> None:
        with self._lock:
            before, self._reported = self._reported, self.problem
            if self._on_problem and self._reported and self._reported != before:
                self._on_problem(self._reported)

    def _pause_player(self) -> None:
        if self._player:
            self._player.pause()
            self._player = None
