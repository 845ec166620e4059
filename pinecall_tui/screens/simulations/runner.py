"""The simulations of this sitting. They play on, and are heard, whichever screen is in view."""

import functools
import sys
from collections.abc import Callable, Sequence

from pinecall_tui.actions.agents.local_agent import LocalAgent
from pinecall_tui.actions.simulations import simulate
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.core.text import clean, count
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.frame.context import AppContext, attempt, in_thread
from pinecall_tui.views.lines import Span

_FRAME_S = 1 / 15
_MARKS: dict[str, Span] = {
    simulate.WAITING: ("○", "muted"),
    simulate.STARTING: ("◌", "accent"),
    simulate.LIVE: ("●", "accent"),
    simulate.JUDGING: ("◐", "accent"),
    simulate.FAILED: ("!", "warn"),
}


def state_span(simulation: Simulation) -> Span:
    """A call that was cut short never reads as held."""
    if simulation.passed is False:
        return ("✗ broke" + ", stopped" * simulation.is_stopping, "bad")
    if simulation.state == simulate.STOPPED:
        return ("■ stopped", "muted")
    if simulation.state == simulate.DONE:
        return ("✓ held", "good") if simulation.passed else ("? not judged", "warn")
    if simulation.is_reconnecting:
        return ("◌ reconnecting", "warn")
    if simulation.is_stopping and simulation.state not in (simulate.JUDGING, simulate.FAILED):
        return ("◌ stopping", "muted")
    mark, role = _MARKS[simulation.state]
    return (f"{mark} {simulation.state}", role)


class Board:
    """It looks at the simulations once a frame, so however fast they change, painting does not."""

    def __init__(self, context: AppContext, on_frame: Callable[[], object]) -> None:
        self._context, self._on_frame = context, on_frame
        self.processes: dict[Simulation, AgentProcess] = {}
        self.simulations: list[Simulation] = []
        self.selected: Simulation | None = None
        self._running: set[Simulation] = set()
        self._heard: Simulation | None = None
        self._frames = context.app.set_interval(
            _FRAME_S, lambda: attempt(context.app, self._frame), pause=True
        )
        context.pool.call_checks.append(self._is_answering)
        context.at_stop(self._leave)

    @property
    def unfinished(self) -> list[Simulation]:
        return [simulation for simulation in self.simulations if not simulation.is_finished]

    def start(self, simulations: Sequence[Simulation], process: AgentProcess) -> None:
        self.processes = self.processes | dict.fromkeys(simulations, process)
        self.simulations = [*self.simulations, *simulations]
        self._running.update(simulations)
        for simulation in simulations:
            in_thread(
                self._context.app, simulation.run, functools.partial(self._finish, simulation)
            )
        self._frames.resume()
        self.select(simulations[0])

    def select(self, simulation: Simulation) -> None:
        self.selected = simulation
        self._move_sound()

    def take_sound_back(self) -> None:
        """From a recording that was played on another screen."""
        if self._heard and self._heard.call_id:
            sound_of(self._context).on_entry(self._heard.call_id, self._heard.env)

    def _frame(self) -> None:
        self._move_sound()
        self._on_frame()

    def _move_sound(self) -> None:
        """Only on a change, so that a recording played meanwhile keeps the speaker."""
        simulation = self.selected
        wanted = simulation if simulation and simulation.is_room_open else None
        if wanted is self._heard:
            return
        self._heard = wanted
        if wanted and wanted.call_id:
            sound_of(self._context).on_entry(wanted.call_id, wanted.env)
        else:
            sound_of(self._context).stop_hearing()

    def _finish(self, simulation: Simulation, _: None) -> None:
        self._running.remove(simulation)
        if not self._running:
            self._frames.pause()
        self._move_sound()
        self._context.reload()
        if self._context.app.current_mode != "simulations":
            words, role = state_span(simulation)
            self._context.say(f"The simulation of {simulation.persona}: {words}.", role)

    def _is_answering(self, selected: LocalAgent) -> bool:
        unfinished = [(simulation.agent, simulation.env) for simulation in self.unfinished]
        return selected.takes_calls and (selected.agent, selected.env) in unfinished

    def _leave(self) -> None:
        """The terminal is the shell's again by now."""
        unfinished = self.unfinished
        rows = [
            f"  {simulation.persona}: {self._describe_unfinished(simulation)}"
            for simulation in unfinished
        ]
        for simulation in self.simulations:
            simulation.leave()
        if unfinished:
            heading = f"{count(len(unfinished), 'simulation')} had not finished."
            print(clean("\n".join([heading, *rows])), file=sys.stderr)

    def _describe_unfinished(self, simulation: Simulation) -> str:
        if simulation.state == simulate.WAITING:
            return "it was waiting its turn, and will not start"
        call = simulation.call_id or "its call"
        if self.processes[simulation].is_local and simulation.state != simulate.JUDGING:
            return f"{call} loses its agent, whose process was the app's"
        return f"{call} goes on at the gateway, and `pinecall-tui calls` shows how it ends"
