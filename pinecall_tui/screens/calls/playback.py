"""One call's recording in the app: fetched and measured in the background, then played."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from textual.timer import Timer

from pinecall_tui.actions import calls
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.timeline import LEAD_IN_S, spans_of, start_of
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread
from pinecall_tui.views.calls.waveform import Waveform

if TYPE_CHECKING:
    from pinecall_tui.audio.player import Player
    from pinecall_tui.audio.recording import Recording

_TICK_S = 0.1
# Measured once, finer than any terminal, so that a resize decodes nothing.
_PEAKS = 480


class Playback:
    """`changed` is called whenever there is something new to draw."""

    def __init__(self, context: AppContext, call: Call, changed: Callable[[], object]) -> None:
        self._context, self._call, self._changed = context, call, changed
        self._spans = spans_of(call)
        self._starts = sorted((start_s, seq) for seq, (start_s, _) in self._spans.items())
        self._recording: Recording | None = None
        self._player: Player | None = None
        self._timer: Timer | None = None
        self._peaks: tuple[Sequence[float], Sequence[float]] = ((), ())
        self._position_s = 0.0
        self._is_loading = self._is_wanted = self._is_closed = False
        # Why there is no sound.
        self.problem: str | None = None
        self._load()

    @property
    def is_playing(self) -> bool:
        """Also true while the recording loads, so that a second key press cancels it."""
        return self._is_wanted

    @property
    def position_s(self) -> float:
        return self._position_s

    @property
    def turn(self) -> int | None:
        """The turn that is heard or was heard last, until the next one's lead-in."""
        begun = [seq for start_s, seq in self._starts if start_s <= self._position_s]
        coming = self._starts[len(begun) : len(begun) + 1]
        if coming and (not begun or coming[0][0] - self._position_s <= LEAD_IN_S + _TICK_S):
            return coming[0][1]
        return begun[-1] if begun else None

    def waveform(self, cited: Iterable[int]) -> Waveform | None:
        if self._recording is None:
            return None
        cited_s = [self._spans[seq] for seq in cited if seq in self._spans]
        duration_s = self._recording.duration_s
        return Waveform(duration_s, self._position_s, self.is_playing, self._peaks, cited_s)

    def _load(self) -> None:
        def read() -> "Recording":

            return calls.recordings.open_recording(self._context.session, self._call)

        self._is_loading = True
        in_thread(self._context.app, read, self._take, catching(Problem, self._fail))

    def _take(self, recording: "Recording") -> None:
        if self._is_closed:
            return
        self._recording, self._is_loading = recording, False
        in_thread(
            self._context.app,
            lambda: recording.peaks(_PEAKS),
            self._take_peaks,
            catching(Problem, self._fail),
        )
        if self._is_wanted:
            self.play()
        self._changed()

    def _take_peaks(self, peaks: tuple[Sequence[float], Sequence[float]]) -> None:
        self._peaks = peaks
        self._changed()

    def _fail(self, problem: Problem) -> None:
        self.problem, self._is_loading = str(problem), False
        self.pause()

    def play_turn(self, seq: int) -> None:
        self.play(start_of(self._call, seq))

    def play(self, from_s: float | None = None) -> None:
        self._is_wanted, self.problem = True, None
        if from_s is not None:
            self._position_s = from_s
        if self._recording:
            self._start(self._recording)
        elif not self._is_loading:
            self._load()
        self._changed()

    def _start(self, recording: "Recording") -> None:
        if self._position_s >= recording.duration_s - _TICK_S:
            self._position_s = 0.0
        self._player = self._player or sound_of(self._context).speaker.player_for(recording)
        self._player.play(self._position_s)
        self._timer = self._timer or self._context.app.set_interval(_TICK_S, self._tick)

    def _tick(self) -> None:
        if self._player is None:
            return
        # Read first: a failure sets the problem before it stops the sound.
        is_playing = self._player.is_playing
        self._position_s, self.problem = self._player.position_s, self._player.problem
        if is_playing:
            self._changed()
        else:
            self.pause()

    def pause(self) -> None:
        """The speaker is given back, and no timer is left running."""
        self._is_wanted = False
        if self._timer:
            self._timer.stop()
        if self._player:
            sound_of(self._context).speaker.release(self._player)
            self._position_s = self._player.position_s
        self._timer = self._player = None
        self._changed()

    def seek(self, seconds: float) -> None:
        if self._recording:
            self._position_s = max(min(seconds, self._recording.duration_s), 0.0)
            if self._player:
                self._player.seek(self._position_s)
            self._changed()

    def close(self) -> None:
        self._is_closed, self._changed = True, lambda: None
        self.pause()
