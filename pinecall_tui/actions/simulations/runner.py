"""Running several simulations at once, and playing the sound of one of them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.background import run_in_background
from pinecall_tui.actions.calls.speaker import Speaker
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.run import AgentProcess


class SimulationRunner:
    """For one thread, the verb's or the app's. The callbacks come on the simulations' own."""

    def __init__(
        self,
        pool: AgentPool,
        speaker: Speaker | None = None,
        *,
        on_change: Callable[[], object] = lambda: None,
        on_finish: Callable[[Simulation], object] = lambda simulation: None,
    ) -> None:
        self._pool, self.speaker = pool, speaker
        self._on_change, self._on_finish = on_change, on_finish
        self.simulations: list[Simulation] = []
        # The process that answers each.
        self.processes: dict[Simulation, AgentProcess] = {}
        # A run is done once its case has been looked for too. It has any unexpected error.
        self.runs: dict[Simulation, Future[None]] = {}
        self._audible: Simulation | None = None

    @property
    def unfinished(self) -> list[Simulation]:
        return [simulation for simulation in self.simulations if not simulation.is_finished]

    def start(self, simulations: Sequence[Simulation], process: AgentProcess) -> None:
        for simulation in simulations:
            self._start(simulation, process)

    def stop_all(self) -> dict[Simulation, Problem]:
        """Does not block. Returns those that this key may not stop, each with the reason."""
        refused = {}
        # The last first, so that a queued one does not take the place that another gives up.
        for simulation in reversed(self.unfinished):
            try:
                simulation.stop()
            except Problem as problem:
                refused[simulation] = problem
        return refused

    def listen_to(self, simulation: Simulation | None) -> None:
        """Call it often. It acts only on a change, so a recording played meanwhile goes on."""
        audible = simulation if simulation and simulation.is_room_open else None
        if self.speaker and audible is not self._audible:
            self._audible = audible
            if audible:
                self.resume_listening()
            else:
                self.speaker.stop_listening()

    def resume_listening(self) -> None:
        """Take the speaker back from a recording."""
        if self.speaker and self._audible and self._audible.call_id:
            self.speaker.listen(self._audible.call_id, self._audible.env)

    def close(self) -> None:
        """Stop following them. Calls that were placed go on at the gateway."""
        for simulation in self.simulations:
            simulation.leave()

    def _start(self, simulation: Simulation, process: AgentProcess) -> None:
        self.simulations.append(simulation)
        self.processes[simulation] = process
        # Entered before the thread starts, so that no restart happens in between.
        in_use = ExitStack()
        in_use.enter_context(self._pool.using(process))

        def run() -> None:
            with in_use:
                simulation.run(self._on_change)

        self.runs[simulation] = run_in_background("simulation", run)
        self.runs[simulation].add_done_callback(lambda _: self._on_finish(simulation))
