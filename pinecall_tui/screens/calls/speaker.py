"""The app's one owner of the speaker: a live call or a recording, never both."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.timer import Timer

from pinecall_tui import audio
from pinecall_tui.actions.calls.listen import take_seat
from pinecall_tui.audio import output
from pinecall_tui.audio.child_process import SoundProcess
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.core.text import one_line
from pinecall_tui.models.seat import Seat
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread, post
from pinecall_tui.views.calls.meters import meter_spans
from pinecall_tui.views.lines import Span, line
from pinecall_tui.widgets.dialogs import Picker

if TYPE_CHECKING:
    from pinecall_tui.audio.player import Player
    from pinecall_tui.audio.recording import Recording

_WARM_UP_S = 5
_TICK_S = 0.1
_VOLUME_STEP = 10
_CALL_IS_OVER = 409


def sound_of(context: AppContext) -> "Sound":
    return context.shared(Sound)


class Sound:
    """For the app's thread."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.device = context.session.config.audio_device or None
        self.is_muted = False
        self.percent = 100
        # The live call that was last asked for, until it is stopped or a recording takes over.
        self.call_id: str | None = None
        self._live = SoundProcess(self.device)
        self._player: Player | None = None
        self._refusal: str | None = None
        # Stands for the seat that is awaited, so that one which comes too late is not taken.
        self._asking: object = None
        self._timer: Timer | None = None
        self._on_problem: Callable[[str], object] | None = None
        self._told: str | None = None
        output.after_scan.append(self._repaint_soon)
        context.at_stop(self._stop)

    @property
    def problem(self) -> str | None:
        """One line on why the live call is not heard."""
        return (self._refusal or self._live.problem) if self.call_id else None

    @property
    def cannot_listen(self) -> str | None:
        """Why this key may not hear a live call; known before one is started."""
        return self._context.session.identity.lacks("supervise")

    def meter_spans(self, width: int) -> list[Span]:
        return meter_spans(self._live.levels(), 0 if self.is_muted else self.percent, width)

    def problem_spans(self) -> list[Span]:
        return [(one_line(self.problem), "warn")] if self.problem else []

    def warm_up(self) -> None:
        """Blocks, off the app's thread. Before a spoken call, or its first words are missed."""
        self._live.start()
        self._live.is_ready.wait(_WARM_UP_S)

    def hear(
        self, call_id: str, env: str, on_problem: Callable[[str], object] | None = None
    ) -> None:
        """Once the call's room is open. Asking for the same call again does nothing."""
        if call_id == self.call_id:
            return
        self.stop_hearing()
        self._stop_player()
        self.call_id, self._on_problem = call_id, on_problem
        if why := self.cannot_listen:
            self._refusal = f"No sound. {why}"
        else:
            self._ask_for_seat(call_id, env)
        self._tell()

    def stop_hearing(self) -> None:
        self.call_id = self._refusal = self._asking = None
        self._live.leave()
        self._tell()

    def player_for(self, recording: "Recording") -> "Player":
        """Whatever was playing stops. The caller closes the player."""

        self.stop_hearing()
        self._stop_player()
        self._player = audio.player.Player(recording, self.device)
        self._set_loudness()
        return self._player

    def toggle_mute(self) -> None:
        self.is_muted = not self.is_muted
        self._say_loudness()

    def louder(self) -> None:
        self._step_volume(_VOLUME_STEP)

    def quieter(self) -> None:
        self._step_volume(-_VOLUME_STEP)

    def ask_for_device(self) -> None:
        self._context.work("Looking for output devices", output.output_devices, self._offer_devices)

    def use_device(self, name: str | None) -> None:
        """A live call moves at once; a recording pauses, and goes on there."""
        self.device = name
        self._live.set_device(name)
        self._stop_player()
        self._context.say(f"Sound goes to {name or 'the default device'}.", "good")

    def _offer_devices(self, names: list[str]) -> None:
        if not names:
            raise output.NoSound(output.NO_DEVICE)
        choices = [None, *names]
        options: list[tuple[str | None, list[Span]]] = [
            (name, [(one_line(name or "The system's default"), "plain")]) for name in choices
        ]
        note = line(("Until you quit. Set audio_device in the config file to keep it.", "muted"))
        cursor = choices.index(self.device) if self.device in choices else 0
        picker = Picker("Output device", options, self.use_device, lines=[note], cursor=cursor)
        self._context.app.push_screen(picker)

    def _ask_for_seat(self, call_id: str, env: str) -> None:
        asking = self._asking = object()
        self._live.start()

        def sit(seat: Seat) -> None:
            if self._asking is asking:
                self._live.listen(seat)
                self._timer = self._timer or self._context.app.set_interval(_TICK_S, self._tell)

        def refused(problem: Problem) -> None:
            is_over = isinstance(problem, Refused) and problem.status == _CALL_IS_OVER
            if self._asking is asking and not is_over:
                self._refusal = f"No sound. {problem}"
                self._tell()

        take = functools.partial(take_seat, self._context.session, call_id, env)
        in_thread(self._context.app, take, sit, catching(Problem, refused))

    def _step_volume(self, step: int) -> None:
        self.percent = min(max(self.percent + step, _VOLUME_STEP), 100)
        self.is_muted = self.is_muted and step < 0
        self._say_loudness()

    def _say_loudness(self) -> None:
        self._set_loudness()
        self._context.say("Muted." if self.is_muted else f"Volume {self.percent}%.")

    def _set_loudness(self) -> None:
        # Squared, so that each step sounds about as large as the last.
        volume = (self.percent / 100) ** 2
        self._live.set_loudness(self.is_muted, volume)
        if self._player:
            self._player.is_muted, self._player.volume = self.is_muted, volume

    def _tell(self) -> None:
        if self._timer and not self._live.is_listening:
            self._timer.stop()
            self._timer = None
        told, self._told = self._told, self.problem
        if self._on_problem and self._told and self._told != told:
            self._on_problem(self._told)

    def _stop_player(self) -> None:
        if self._player:
            self._player.pause()
            self._player = None

    def _repaint_soon(self) -> None:
        post(self._context.app, self._context.app.refresh)

    def _stop(self) -> None:
        output.after_scan.remove(self._repaint_soon)
        self._asking = None
        self._live.close()
        if self._player:
            self._player.close()
