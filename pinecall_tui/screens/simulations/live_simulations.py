"""The app's view of its simulations: which is selected, each one's state, and how it ended."""

import sys
from collections.abc import Callable, Sequence

from pinecall_tui.actions.simulations import simulate
from pinecall_tui.actions.simulations.runner import SimulationRunner
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.core.text import clean, count
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.frame.context import AppContext, attempt, post
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.lines import Span

_FRAME_S = 1 / 15
_MARKS: dict[str, Span] = {
    simulate.WAITING: ("○", "muted"),
    simulate.STARTING: ("◌", "accent"),
    simulate.LIVE: ("●", "accent"),
    simulate.JUDGING: ("◐", "accent"),
}


def state_span(simulation: Simulation) -> Span:
    if simulation.is_finished:
        outcome = simulation.verdict.outcome
        words, role = outcome_span(outcome)
        return (words + ", stopped" * (simulation.is_stopping and outcome.is_fault), role)
    if simulation.is_reconnecting:
        return ("◌ reconnecting", "warn")
    if simulation.is_stopping and simulation.state != simulate.JUDGING:
        return ("◌ stopping", "muted")
    mark, role = _MARKS[simulation.state]
    return (f"{mark} {simulation.state}", role)


class LiveSimulations:
    """It looks at the runner once a frame, so however fast the calls change, painting does not."""

    def __init__(self, context: AppContext, on_frame: Callable[[], object]) -> None:
        self._context, self._on_frame = context, on_frame
        self.runner = SimulationRunner(
            context.pool,
            sound_of(context).speaker,
            on_finish=lambda simulation: post(context.app, lambda: self._finish(simulation)),
        )
        self.selected: Simulation | None = None
        self._frames = context.app.set_interval(
            _FRAME_S, lambda: attempt(context.app, self._frame), pause=True
        )
        context.at_stop(self._close)

    def start(self, simulations: Sequence[Simulation], process: AgentProcess) -> None:
        self.runner.start(simulations, process)
        self._frames.resume()
        self.select(simulations[0])

    def select(self, simulation: Simulation) -> None:
        self.selected = simulation
        self.runner.listen_to(simulation)

    def _frame(self) -> None:
        self.runner.listen_to(self.selected)
        self._on_frame()

    def _finish(self, simulation: Simulation) -> None:
        self.runner.runs[simulation].result()
        if all(run.done() for run in self.runner.runs.values()):
            self._frames.pause()
        self.runner.listen_to(self.selected)
        self._context.reload()
        if self._context.app.current_mode != "simulations":
            words, role = state_span(simulation)
            self._context.say(f"The simulation of {simulation.persona}: {words}.", role)

    def _close(self) -> None:
        """The app has given the terminal back by now, so this prints."""
        rows = [
            f"  {simulation.persona}: {self._describe_unfinished(simulation)}"
            for simulation in self.runner.unfinished
        ]
        self.runner.close()
        if rows:
            heading = f"{count(len(rows), 'simulation')} had not finished."
            print(clean("\n".join([heading, *rows])), file=sys.stderr)

    def _describe_unfinished(self, simulation: Simulation) -> str:
        if simulation.state == simulate.WAITING:
            return "it was waiting its turn, and will not start"
        call = simulation.call_id or "its call"
        if self.runner.processes[simulation].is_local and simulation.state != simulate.JUDGING:
            return f"{call} loses its agent, whose process was the app's"
        return f"{call} goes on at the gateway, and `pinecall-tui calls` shows how it ends"
