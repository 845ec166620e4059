"""The Live tab: the simulations started since launch, and as many transcripts as fit."""

from collections.abc import Callable
from typing import Any

from textual.geometry import Region

from pinecall_tui.actions.simulations import simulate
from pinecall_tui.actions.simulations.inbox_room import REMOVED
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.models.calls.call import AGENT, CALLER
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.simulations.live_simulations import LiveSimulations, state_span
from pinecall_tui.views.calls.result import result_line
from pinecall_tui.views.calls.transcript import detailed_lines, overruling_lines
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Line, Span, line, paragraphs, warning_line
from pinecall_tui.views.simulations.rows import case_link, expectation_lines
from pinecall_tui.widgets.bar import Bar, Item
from pinecall_tui.widgets.table import Table

_MAX_PANES, _PANE_CELLS = 4, 48
_STATE_CELLS, _METER_CELLS = 18, 78


class _CallPane(TranscriptPane):
    def set_title(self, title: str) -> None:
        """Every move changes two titles, so the transcripts under them are left as painted."""
        if self._tabs != [title]:
            self._tabs = [title]
            self.refresh(Region(0, 0, self.outer_size.width, 1))


class LiveTab:
    def __init__(
        self,
        context: AppContext,
        started: LiveSimulations,
        rows: Table[Any],
        key_of: Callable[[str], str],
        mark_of: Callable[[str | None], Span],
    ) -> None:
        self._context, self._started, self._rows, self._key_of = context, started, rows, key_of
        self._runner, self._columns = started.runner, _live_columns(mark_of)
        self.panes: list[TranscriptPane] = [_CallPane(context) for _ in range(_MAX_PANES)]
        self.meters = Bar(id="meters")
        # The first simulation in view, and what each pane was last given.
        self._first = 0
        self._shown: dict[TranscriptPane, tuple[Simulation, object]] = {}
        for pane in self.panes:
            pane.display = False

    def simulation_in(self, pane: object) -> Simulation | None:
        return next(
            (simulation for shown, (simulation, _) in self._shown.items() if shown is pane), None
        )

    @property
    def selected_pane(self) -> TranscriptPane | None:
        selected = self._started.selected
        return next(
            (pane for pane, (simulation, _) in self._shown.items() if simulation is selected), None
        )

    def bring_in_view(self, simulation: Simulation) -> None:
        """With as many of the later ones as fit."""
        self._first = self._runner.simulations.index(simulation)

    def show(self) -> None:
        """Cheap enough for every frame: only what changed is painted."""
        selected = self._started.selected
        self._rows.show_rows(
            self._runner.simulations,
            self._columns,
            lambda simulation: simulation,
            select=selected,
            empty=self._how_to_start(),
            view="live",
        )
        simulations, at = self._rows.rows, self._rows.cursor
        room = min(max(self._context.app.size.width // _PANE_CELLS, 1), _MAX_PANES)
        self._first = max(min(self._first, at, len(simulations) - room), at - room + 1, 0)
        in_view = simulations[self._first : self._first + room]
        for pane, simulation in zip(self.panes, in_view, strict=False):
            pane.display = True
            mark = "▸ " * (simulation is selected and len(in_view) > 1)
            pane.set_title(f"{mark}{simulation.persona} → {simulation.agent}")
            self._paint(pane, simulation)
        for pane in self.panes[len(in_view) :]:
            pane.display = False
            self._shown.pop(pane, None)
        self._paint_meters()

    def _how_to_start(self) -> list[Line]:
        return [
            line(("No simulation has been started since the app opened.", "strong")),
            line(
                (self._key_of("simulations.start"), "key"),
                (" starts a written or spoken call from a persona.", "muted"),
            ),
        ]

    def _paint(self, pane: TranscriptPane, simulation: Simulation) -> None:
        live = simulation.live
        heard = live and (live.last_seq, live.in_flight)
        now = (
            simulation,
            (
                state_span(simulation),
                simulation.state,
                simulation.delay,
                simulation.problem,
                simulation.case,
                simulation.was_case_removed,
                heard,
            ),
        )
        if self._shown.get(pane) == now:
            return
        self._shown[pane] = now
        pane.set_caption(
            state_span(simulation), (f"  {simulation.call_id or ''}".rstrip(), "muted")
        )
        head = [
            line(
                (
                    f"Answered by {self._runner.processes[simulation].words}, in {simulation.env}.",
                    "muted",
                )
            )
        ]
        tail = [
            *expectation_lines(simulation.expectations),
            *_note_lines(simulation),
            *case_link(simulation.case, self._key_of("simulations.case")),
        ]
        pane.can_keep = simulation.is_finished and simulation.case is None
        if live and live.call.entries:
            lines = detailed_lines(live.call, live.in_flight)
            pane.show_call(live.call, head=head, tail=tail, lines=lines, follows_end=True)
        else:
            pane.show(paragraphs(head, tail), simulation)

    def _paint_meters(self) -> None:
        self.meters.display = any(simulation.voice for simulation in self._runner.simulations)
        simulation, spans = self._started.selected, list[Span]()
        if simulation and simulation.voice and not simulation.is_finished:
            sound, width = sound_of(self._context), self._context.app.size.width - 2
            spans = sound.problem_spans() or sound.meter_spans(min(width, _METER_CELLS))
        self.meters.show([Item(((" ", "plain"), *spans))])


def _live_columns(mark_of: Callable[[str | None], Span]) -> list[Column[Simulation]]:
    def kind(simulation: Simulation) -> Span:
        words = "spoken" if simulation.voice else "written"
        is_real = simulation.env == PRODUCTION
        return (f"{words}, PRODUCTION", "bad") if is_real else (words, "muted")

    return [
        Column(
            "State",
            lambda simulation: [mark_of(simulation.call_id), state_span(simulation)],
            lambda simulation: state_span(simulation)[0],
            min_width=_STATE_CELLS,
        ),
        Column(
            "Persona",
            lambda simulation: simulation.persona,
            lambda simulation: simulation.persona,
            22,
        ),
        Column("Call", kind, kind),
        Column(
            "Last line, or what broke",
            lambda simulation: (_summary_of(simulation), "muted"),
            grows_from=10,
            is_measured=False,
        ),
    ]


def _summary_of(simulation: Simulation) -> str:
    """Why it broke or failed; while it plays, the last thing said."""
    if simulation.problem or simulation.live is None:
        return simulation.problem or ""
    call = simulation.live.call
    if simulation.is_finished:
        return simulation.verdict.cause
    return next((m.text for m in reversed(call.moments) if m.kind in (CALLER, AGENT)), "")


def _note_lines(simulation: Simulation) -> list[Line]:
    if simulation.problem:
        return [warning_line(simulation.problem)]
    if simulation.was_case_removed:
        return [warning_line(f"{REMOVED}.")]
    verdict = simulation.verdict
    # A judge's own line has said why it broke.
    if simulation.state == simulate.DONE and verdict.cause and not simulation.has_broken_a_judge:
        in_transcript = overruling_lines(simulation.live.call) if simulation.live else []
        return [] if in_transcript else [result_line(verdict)]
    notes = {
        simulate.WAITING: f"It starts as soon as there is a place: {simulation.delay}",
        simulate.STARTING: "Calling…",
        simulate.JUDGING: "The judges are reading it…",
        simulate.STOPPED: "You stopped it." if simulation.live else "Stopped before it started.",
    }
    note = notes.get(simulation.state)
    return [line((note, "muted"))] if note else []
