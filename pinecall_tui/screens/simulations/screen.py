"""What a user can do on the Simulations screen: to live calls, past ones and personas."""

from dataclasses import replace

from pinecall_tui.actions.runs.compare import simulation_side
from pinecall_tui.actions.simulations import preflight, simulate
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.targets import CaseTarget
from pinecall_tui.screens import compare, share
from pinecall_tui.screens.agents.picker import (
    WHY_NO_AGENT,
    ask_for_agent,
    can_choose_agent,
)
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.simulations import keys
from pinecall_tui.screens.simulations.personas_tab import PERSONA_ACTIONS
from pinecall_tui.screens.simulations.start_dialog import StartDialog, StartOptions
from pinecall_tui.screens.simulations.tabs import LIVE, PAST, PERSONAS, SimulationTabs
from pinecall_tui.sync import events

_OF_A_CALL = ("mark", "diff", "markdown")
_SOUND_ACTIONS = ("mute", "louder", "quieter", "device")


def _why_not_stop(simulation: Simulation) -> str | None:
    if simulation.is_finished or simulation.state == simulate.JUDGING:
        return "This call is over."
    return preflight.why_not_stop(simulation.session) if simulation.live else None


class SimulationsScreen(SimulationTabs):
    BINDINGS = keys.BINDINGS
    LEGEND = keys.LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._last_options: dict[str, StartOptions] = {}

    @property
    def _case(self) -> Case | None:
        if self.tab == LIVE:
            return self.started.selected.case if self.started.selected else None
        return self.past.case if self.tab == PAST else None

    @property
    def _side(self) -> Side | None:
        """The simulation under the cursor, once it has ended."""
        live, past = self.started.selected, self.past.simulation
        if self.tab == LIVE and live and live.is_finished and live.call_id:
            return simulation_side(live.call_id, live.env, live.persona)
        if self.tab == PAST and past and past.outcome != Outcome.PLAYING:
            return simulation_side(past.call, self.session.env, past.persona)
        return None

    def applies(self, action: str) -> bool:
        if action in _OF_A_CALL:
            return self.tab == PAST or (self.tab == LIVE and self.started.selected is not None)
        if action in PERSONA_ACTIONS:
            return self.tab == PERSONAS
        if action in _SOUND_ACTIONS:
            return self.tab == LIVE and any(
                simulation.voice for simulation in self.runner.simulations
            )
        if action == "stop":
            return self.tab == LIVE and self.started.selected is not None
        if action == "stop_all":
            return self.tab == LIVE and len(self.runner.unfinished) > 1
        if action == "case":
            return self._case is not None
        return action != "agent" or can_choose_agent(self.context)

    def why_not(self, action: str) -> str | None:
        if action in ("mark", "markdown") and self._side is None:
            return "There is no finished simulation here."
        if action == "start":
            if self.context.status.state == events.OFFLINE:
                return "A simulation needs the gateway, and is never queued."
            return preflight.why_not_simulate(self.session)
        if action == "stop" and (simulation := self.started.selected):
            return _why_not_stop(simulation)
        if action == "stop_all":
            reasons = [_why_not_stop(simulation) for simulation in self.runner.unfinished]
            return reasons[0] if reasons and all(reasons) else None
        return self.personas.why_not(action)

    def action_start(self) -> None:
        if (agent := self.agent) is None:
            raise Problem(WHY_NO_AGENT)
        choice = self._last_options.get(agent, StartOptions())
        if self.tab == PERSONAS and (persona := self.personas.persona):
            choice = replace(choice, personas=(persona.name,))
        elif self.tab == PAST and (past := self.past.simulation):
            choice = replace(choice, personas=(past.persona,))
        StartDialog(self.context, agent, choice, self._start).ask()

    def _start(
        self, choice: StartOptions, simulations: list[Simulation], process: AgentProcess
    ) -> None:
        self._last_options[simulations[0].agent] = choice
        self.started.start(simulations, process)
        self.live.bring_in_view(simulations[0])
        self.show_tab(LIVE)

    def action_stop(self) -> None:
        if simulation := self.started.selected:
            simulation.stop()
            self._paint_frame()

    def action_stop_all(self) -> None:
        self.runner.stop_all()
        self._paint_frame()

    def action_case(self) -> None:
        if case := self._case:
            self.context.open(CaseTarget(case.id))

    def action_mark(self) -> None:
        if side := self._side:
            self.marks.toggle(side)
            self.context.message = None
            self.reload()
            self.paint_bars()

    def action_diff(self) -> None:
        pair = self.marks.pair(self._side)
        self.app.push_screen(compare.screen.CompareScreen(self.context, lambda: pair))

    def action_markdown(self) -> None:
        if (side := self._side) and side.call_id:
            share.dialog.offer_call(self.context, side.call_id, side.env)

    def action_copy(self) -> None:
        live, past = self.started.selected, self.past.simulation
        if self.tab == PERSONAS and (persona := self.personas.persona):
            self.context.copy(persona.name, "the persona's name")
        elif call := (live and live.call_id) if self.tab == LIVE else (past and past.call):
            self.context.copy(call, "the call's id")
        else:
            raise Problem("There is no call here.")

    def action_agent(self) -> None:
        ask_for_agent(self.context, self.reload)

    def action_mute(self) -> None:
        sound_of(self.context).toggle_mute()

    def action_louder(self) -> None:
        sound_of(self.context).louder()

    def action_quieter(self) -> None:
        sound_of(self.context).quieter()

    def action_device(self) -> None:
        sound_of(self.context).ask_for_device()

    def action_add(self) -> None:
        self.personas.add()

    def action_edit(self) -> None:
        self.personas.edit()

    def action_remove(self) -> None:
        self.personas.remove()

    def action_switch(self) -> None:
        self.personas.switch()

    def action_generate(self) -> None:
        self.personas.generate()
