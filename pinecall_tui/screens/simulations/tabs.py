"""The Simulations screen's three tabs: which is in view, and how its panes are laid out."""

from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal

from pinecall_tui import sync
from pinecall_tui.core.text import ago
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.screens.agents.picker import (
    chosen_agent,
)
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.compare.marks import Marks
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.settings.refusals import PullRefusals
from pinecall_tui.screens.simulations.live_simulations import LiveSimulations, state_span
from pinecall_tui.screens.simulations.live_tab import LiveTab
from pinecall_tui.screens.simulations.past_tab import PastTab
from pinecall_tui.screens.simulations.personas_tab import PersonasTab
from pinecall_tui.store.personas import (
    SIMULATIONS,
    cached_personas,
    cached_simulations,
    simulations_key,
)
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.table import Table

LIVE, PAST, PERSONAS = range(3)
_PULL, _POLL_S = "personas and simulations", 30


class SimulationTabs(Frame):
    # The Live tab's list lies across the top, so that the transcripts have the whole width.
    DEFAULT_CSS = """
    SimulationTabs #calls { display: none; }
    SimulationTabs.-live #calls { display: block; height: 1fr; }
    SimulationTabs.-live > #panes, SimulationTabs.-live.-wide > #panes { layout: vertical; }
    SimulationTabs.-live > #panes > #simulations { width: 1fr; }
    SimulationTabs.-live > #panes > .detail { display: none; }
    """

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows: Table[Any] = Table(
            self._moved,
            self._open,
            on_sort=self.reload,
            id="simulations",
            classes="list",
        )
        self.page = TranscriptPane(context, classes="detail")
        self.started = LiveSimulations(context, self._paint_frame)
        self.runner = self.started.runner
        self.marks = Marks[Side]("simulation")
        self.live = LiveTab(context, self.started, self.rows, context.key_of, self._mark_of)
        self.past = PastTab(context, self.rows, self.page, context.key_of, self._mark_of)
        self.personas = PersonasTab(context, self.rows, self.page)
        self.agent = chosen_agent(context)
        self._states: list[Span] = []
        self._finished = 0
        # Until there is something to show, or the user picks a tab.
        self.tab, self._is_choosing_tab = PAST, True
        self._refusals = PullRefusals(self.session)
        context.keep_fresh(_PULL, self._pull, _POLL_S)

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page
        yield Horizontal(*self.live.panes, id="calls")
        yield self.live.meters

    @property
    def tab_count(self) -> int:
        return 3

    def _pull(self, sync_context: SyncContext) -> bool:
        if (agent := self.agent) is None:
            return False
        env = self.session.env
        return self._refusals.pull(
            agent, lambda: sync.personas.pull_personas(sync_context, agent, env)
        )

    def default_message(self) -> Span | None:
        refusal = self._refusals.of(self.agent)
        hint = (
            self.marks.hint(self.context.key_of("simulations.diff"))
            if self.tab != PERSONAS
            else None
        )
        return (refusal, "warn") if refusal else hint

    def _read_again(self) -> None:
        self.context.with_sync(lambda live: live.nudge(_PULL))

    def scope_changed(self) -> None:
        self.marks.marked = []
        self._read_again()

    def show_tab(self, index: int) -> None:
        self.tab, self._is_choosing_tab = index, False
        self.page.set_caption()
        if index != LIVE and self.runner.unfinished:
            self._read_again()
        self.set_focus(self.rows)
        self.reload()
        self.paint_bars()

    def reload(self) -> None:
        agent, finished = (
            chosen_agent(self.context),
            len(self.runner.simulations) - len(self.runner.unfinished),
        )
        if (agent, finished) != (self.agent, self._finished):
            self.agent, self._finished = agent, finished
            self._read_again()
        if self._is_choosing_tab:
            self._open_on_data(agent or "")
        self._arrange()
        if self.tab == LIVE:
            self.live.show()
        else:
            (self.past if self.tab == PAST else self.personas).show(agent)
        self._paint_edges()

    def _open_on_data(self, agent: str) -> None:
        store = self.context.store
        if self.runner.simulations:
            self.tab = LIVE
        elif cached_simulations(store, agent, self.session.env):
            self.tab = PAST
        elif cached_personas(store, agent):
            self.tab = PERSONAS
        else:
            return
        self._is_choosing_tab = False

    def _arrange(self) -> None:
        is_live, started = self.tab == LIVE, len(self.runner.simulations)
        self.set_class(is_live, "-live")
        max_rows = max(self.app.size.height // 6, 2)
        height = min(started, max_rows) + 3 if started else "100%"
        self.rows.styles.height = height if is_live else None
        self.live.meters.display &= is_live

    def on_screen_resume(self) -> None:
        # The agent may have connected for the first time meanwhile.
        if self._refusals.of(self.agent):
            self._read_again()
        self.runner.resume_listening()

    def on_resize(self) -> None:
        is_in_a_call = self.focused in self.live.panes
        self.reload()
        if is_in_a_call:
            self.set_focus(self.live.selected_pane)

    def _paint_edges(self) -> None:
        unfinished, started = len(self.runner.unfinished), len(self.runner.simulations)
        counts = {"running": unfinished, "ended": started - unfinished}
        tally = ", ".join(f"{number} {state}" for state, number in counts.items() if number)
        self.rows.set_tabs([f"Live: {tally}" if tally else "Live", "Past", "Personas"], self.tab)
        caption: list[Span] = [(self.agent or "", "muted")]
        if self.tab != LIVE and self.agent and self.context.status.state != events.LIVE:
            key = simulations_key(self.agent, self.session.env)
            read_at = self.context.store.fetched_at(SIMULATIONS, key)
            caption.append((f" as read {ago(read_at)}" if read_at else " not read yet", "warn"))
        self.rows.set_caption(*caption)

    def _paint_frame(self) -> None:
        if not self.is_active:
            return
        if self.tab == LIVE:
            self.live.show()
        if (
            states := [state_span(simulation) for simulation in self.runner.simulations]
        ) != self._states:
            self._states = states
            self._paint_edges()
            self.paint_bars()

    def _moved(self) -> None:
        if self.tab == LIVE:
            self.started.select(self.rows.rows[self.rows.cursor])
            self.live.show()
        else:
            (self.past if self.tab == PAST else self.personas).preview()
        self.paint_bars()

    def on_descendant_focus(self) -> None:
        self._select_focused()

    def action_next_pane(self) -> None:
        """At once, or an `x` typed right behind it would stop the wrong call."""
        super().action_next_pane()
        self._select_focused()

    def action_previous_pane(self) -> None:
        super().action_previous_pane()
        self._select_focused()

    def _select_focused(self) -> None:
        if self.tab == LIVE and (simulation := self.live.simulation_in(self.focused)):
            self.started.select(simulation)
            self.live.show()

    def _open(self) -> None:
        if self.tab == PAST and self.page.call is None and (past := self.past.simulation):
            self.context.open(CallTarget(past.call, self.session.env))
        else:
            self.set_focus(self.live.selected_pane if self.tab == LIVE else self.page)

    def _mark_of(self, call_id: str | None) -> Span:
        """The column is there only while something is marked."""
        calls = [side.call_id for side in self.marks.marked]
        return ("● " if call_id in calls else "  " * bool(calls), "key")
