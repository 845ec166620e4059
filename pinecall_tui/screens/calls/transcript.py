"""The one transcript, used wherever a call is shown: its turns, its keys and its recording."""

from collections.abc import Sequence

from rich.segment import Segment
from textual import events
from textual.strip import Strip

from pinecall_tui.models.calls.call import Call
from pinecall_tui.screens.calls.playback import Playback
from pinecall_tui.screens.cases.keep_and_pull import ask_to_keep
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.sync.events import LIVE, SYNCING
from pinecall_tui.views.calls.transcript import transcript_lines
from pinecall_tui.views.calls.waveform import Waveform, waveform_rows
from pinecall_tui.views.lines import Line, Span, paragraphs
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import palette_of, wrap
from pinecall_tui.widgets.turns import TurnPage

_SEEK_S = 5
_TALL_FROM = 24
_MAX_PROBLEM_ROWS = 3


def why_call_missing(context: AppContext) -> str:
    """Why a call that sync was asked to fetch is not here yet."""
    if context.status.state in (LIVE, SYNCING):
        return "The call is on its way."
    return "The call is not cached, and is fetched when the gateway is back."


class TranscriptPane(TurnPage):
    """The recording's player takes the last rows of the pane."""

    BINDINGS = [
        bind("transcript.play", "space", "Play or pause the recording", footer="play/pause"),
        bind("transcript.play-turn", "enter", "Play from this turn", footer="from here"),
        bind("transcript.rewind", "left", f"Back {_SEEK_S} seconds"),
        bind("transcript.forward", "right", f"Forward {_SEEK_S} seconds"),
        bind("transcript.next-cited", "n", "The next cited turn", footer="cited"),
        bind("transcript.previous-cited", "N", "The previous cited turn"),
        bind("transcript.step-in", "t", "Step in: chat on from this turn", footer="step in"),
        bind("transcript.keep", "K", "Keep this call as a case", footer="keep", action="keep_call"),
        bind("transcript.copy-turn", "y", "Copy the turn", footer="copy turn"),
    ]

    def __init__(
        self, context: AppContext, *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.context = context
        self.call: Call | None = None
        # False where the call is a case already.
        self.can_keep = True
        self.hint = "open it to play the recording"
        # Made when the user plays or opens the call, never as a cursor passes over it.
        self.playback: Playback | None = None
        self._has_recording = False
        self._heard_turn: int | None = None
        self._player_rows: list[list[Span]] = []

    def show(
        self, lines: Sequence[Line], subject: object = None, *, fallback: Sequence[Line] = ()
    ) -> None:
        """Show plain lines in place of a call."""
        self._take_call(None, subject)
        self.follows_end = False
        super().show(lines, subject, fallback=fallback)

    def show_call(
        self,
        call: Call,
        *,
        head: Sequence[Line] = (),
        tail: Sequence[Line] = (),
        fallback: Sequence[Line] = (),
        follows_end: bool = False,
        lines: Sequence[Line] | None = None,
        subject: object = None,
    ) -> None:
        """Ready `lines`, each turn with its `seq`, replace the call's plain transcript."""
        if lines is None:
            lines = transcript_lines(call.moments, call.cited())
        self._take_call(call, subject or call.id)
        self.follows_end = follows_end
        super().show(paragraphs(head, lines, tail), subject or call.id, fallback=fallback)
        self._load_if_open()

    def _take_call(self, call: Call | None, subject: object) -> None:
        was = (self.call is None, self._has_recording)
        self.call, self._has_recording = call, call is not None and call.has_recording
        if subject != self._subject or not self._has_recording:
            self._close_playback()
        self._draw_player()
        if self.has_focus and was != (call is None, self._has_recording):
            self.refresh_bindings()

    def _close_playback(self) -> None:
        if self.playback:
            self.playback.close()
        self.playback = self._heard_turn = None

    def _load_if_open(self) -> None:
        if self.has_focus and self._has_recording:
            self._playback()

    def _playback(self) -> Playback:
        if self.playback is None:
            assert self.call
            self.playback = Playback(self.context, self.call, self._playback_changed)
            self._draw_player()
        return self.playback

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self._load_if_open()

    def on_unmount(self) -> None:
        self._close_playback()

    def on_resize(self) -> None:
        self._draw_player()

    def _playback_changed(self) -> None:
        if (playback := self.playback) is None:
            return
        if playback.is_playing and not self._is_visible:
            playback.pause()
            return
        self._draw_player()
        if playback.is_playing:
            self._follow_sound(playback.turn)

    @property
    def _is_visible(self) -> bool:
        """A dialog leaves the sound playing; another screen or tab does not."""
        top = next(screen for screen in reversed(self.app.screen_stack) if not screen.is_modal)
        return top is self.screen and all(node.display for node in self.ancestors_with_self[:-1])

    def _follow_sound(self, turn: int | None) -> None:
        """Only as a turn begins, so that the user can look elsewhere meanwhile."""
        if turn is not None and turn != self._heard_turn:
            self._heard_turn = turn
            self.go_to_turn(turn)

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus or (self.playback is not None and self.playback.is_playing)

    @property
    def inner_height(self) -> int:
        return max(super().inner_height - len(self._player_rows), 0)

    @property
    def _waveform(self) -> Waveform | None:
        return self.playback.waveform(self.cited_turns) if self.playback else None

    def _draw_player(self) -> None:
        rows = self._build_player_rows()[: max(self.outer_size.height - 2 * self.edge - 1, 1)]
        if rows != self._player_rows:
            is_resized, self._player_rows = len(rows) != len(self._player_rows), rows
            if is_resized and self.playback:
                self.keep_place()
            self.refresh()

    def _build_player_rows(self) -> list[list[Span]]:
        if self.playback is None:
            words: list[Span] = [(" ♪ ", "key"), ("A spoken call", "plain")]
            return [[*words, (f" · {self.hint}", "muted")]] if self._has_recording else []
        rows: list[list[Span]] = []
        if wave := self._waveform:
            rows = waveform_rows(wave, self.inner_width, 1 + (self.outer_size.height >= _TALL_FROM))
        if problem := self.playback.problem:
            why = Line(((problem, "warn"),), ((" ! ", "warn"),))
            rows += wrap(why, self.inner_width - 1)[:_MAX_PROBLEM_ROWS]
        return rows or [[(" ♪ ", "key"), ("Fetching the recording…", "muted")]]

    def render_line(self, y: int) -> Strip:
        row = y - self.edge - self.inner_height
        if not 0 <= row < len(self._player_rows) or self.outer_size.width < 6:
            return super().render_line(y)
        palette = palette_of(self.app)
        side = Segment(
            "│" if self.edge else " ", palette.style("accent" if self.has_focus else "muted")
        )
        body = palette.row(self._player_rows[row], self.inner_width, "resting")
        return Strip([side, *body, side], self.outer_size.width)

    def on_click(self, event: events.Click) -> None:
        is_on_player = 0 <= event.y - self.edge - self.inner_height < len(self._player_rows)
        if not is_on_player or (wave := self._waveform) is None:
            return
        if (seconds := wave.seconds_at(event.x - 1, self.inner_width)) is None:
            self.action_play()
        else:
            self._seek(seconds)

    @property
    def cited_turns(self) -> list[int]:
        return [seq for seq, rows in self.turns.items() if self.rows[rows.start][1].is_cited]

    def why_silent(self) -> str | None:
        if self.call is None:
            return "The call has not been read, so there is nothing to hear."
        if self._has_recording:
            return None
        if self.call.is_spoken:
            return "This call was spoken, but it has no recording."
        return "This call was written, so there is nothing to hear."

    def play_cited(self) -> None:
        """From the first cited turn, or from the start when none is; while playing, it pauses."""
        if self._playback().is_playing:
            self._playback().pause()
        elif cited := self.cited_turns:
            self._play_turn(cited[0])
        else:
            self._playback().play(0.0)

    def _play_turn(self, seq: int) -> None:
        self._playback().play_turn(seq)
        self.go_to_turn(seq)

    def action_play(self) -> None:
        if self._playback().is_playing:
            self._playback().pause()
        else:
            self._playback().play()

    def action_play_turn(self) -> None:
        if seq := self.cursor:
            self._play_turn(seq)

    def action_rewind(self) -> None:
        self._seek(self._playback().position_s - _SEEK_S)

    def action_forward(self) -> None:
        self._seek(self._playback().position_s + _SEEK_S)

    def _seek(self, seconds: float) -> None:
        self._playback().seek(seconds)
        self._heard_turn = None
        self._follow_sound(self._playback().turn)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("play", "play_turn", "rewind", "forward"):
            return self._has_recording
        if action in ("next_cited", "previous_cited"):
            return bool(self.cited_turns)
        if action == "step_in":
            return self.call is not None and bool(self.call.entries)
        if action == "keep_call":
            return self.can_keep and self.call is not None
        return action != "copy_turn" or (self.call is not None and bool(self.turns))

    def action_next_cited(self) -> None:
        self._go_to_cited(self.cited_turns, 1)

    def action_previous_cited(self) -> None:
        self._go_to_cited(self.cited_turns[::-1], -1)

    def _go_to_cited(self, cited: list[int], direction: int) -> None:
        """After the last cited turn, wrap around to the first."""
        here = self.top if self.cursor is None else self.turns[self.cursor].start
        further = (seq for seq in cited if (self.turns[seq].start - here) * direction > 0)
        self.go_to_turn(next(further, cited[0]))

    def action_step_in(self) -> None:
        if self.call:
            self.context.factory.step_in(self.context, self.call, self.cursor)

    def action_keep_call(self) -> None:
        if self.call:
            ask_to_keep(self.context, self.call.id, self.call.env)

    def action_copy_turn(self) -> None:
        if self.call and (seq := self.cursor):
            said = [moment.text for moment in self.call.moments if moment.seq == seq]
            shown = [text for text, _ in self.rows[self.turns[seq].start][1].spans]
            self.context.copy("\n".join(said) or "".join(shown), "the turn")
