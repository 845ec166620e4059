"""Printing simulations that run together: one after another, each as it grows."""

import threading
import time
from collections import Counter

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.speaker import Speaker
from pinecall_tui.actions.simulations.inbox_room import REMOVED
from pinecall_tui.actions.simulations.runner import SimulationRunner
from pinecall_tui.actions.simulations.simulate import FAILED, Simulation
from pinecall_tui.cli import output
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.text import command
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.views.calls.growing import GrowingTranscript
from pinecall_tui.views.calls.result import outcome_span, result_line
from pinecall_tui.views.calls.transcript import excerpt, verdict_lines
from pinecall_tui.views.lines import BLANK, Line, line, paragraphs
from pinecall_tui.views.simulations.rows import expectation_lines

_HEADINGS = ("persona", "result", "call", "case")
_HANG_UP_S = 10.0
_TICK_S = 0.1
_WORDS_SHOWN = 60


class Watcher:
    def __init__(self, pool: AgentPool, speaker: Speaker | None, *, is_quiet: bool) -> None:
        self._changed = threading.Event()
        self._runner = SimulationRunner(pool, speaker, on_change=self._changed.set)
        self._is_quiet = is_quiet
        self._sound_problems: set[str] = set()

    def run(
        self, simulations: list[Simulation], process: AgentProcess, goals: dict[str, str]
    ) -> None:
        """Whatever ends this early, Ctrl+C or a closed pipe, ends the calls too."""
        try:
            self._runner.start(simulations, process)
            self._print_each(simulations, goals)
        except BaseException:
            self._hang_up()
            raise
        finally:
            self._runner.close()
        if len(simulations) > 1 and not self._is_quiet:
            output.print_lines([BLANK, *output.table(_HEADINGS, map(_summary_row, simulations))])

    def _print_each(self, simulations: list[Simulation], goals: dict[str, str]) -> None:
        unshown = list(simulations)
        while unshown:
            # A queued simulation does not delay the printing of a live one.
            started = (next_up for next_up in unshown if next_up.live or next_up.is_finished)
            if (shown := next(started, None)) is None:
                _Printer(unshown[0], unshown, is_quiet=self._is_quiet).show_progress()
                self._pause()
                continue
            printer = _Printer(shown, unshown, is_quiet=self._is_quiet)
            printer.print_heading(goals[shown.persona], is_first=unshown == simulations)
            self._print_to_the_end(printer)
            unshown.remove(shown)

    def _print_to_the_end(self, printer: "_Printer") -> None:
        run = self._runner.runs[printer.simulation]
        while not run.done():
            self._listen_to(printer.simulation)
            printer.print_new_lines()
            printer.show_progress()
            self._pause()
        run.result()
        self._listen_to(printer.simulation)
        printer.print_new_lines()
        printer.print_ending()

    def _listen_to(self, simulation: Simulation) -> None:
        """Whatever goes wrong with the sound is one line, and the call goes on."""
        problem = self._runner.speaker.problem if self._runner.speaker else None
        if problem and problem not in self._sound_problems:
            self._sound_problems.add(problem)
            output.warn(problem)
        self._runner.listen_to(simulation)

    def _pause(self) -> None:
        self._changed.wait(_TICK_S)
        self._changed.clear()

    def _hang_up(self) -> None:
        for simulation, problem in self._runner.stop_all().items():
            output.warn(f"{simulation.persona}: {problem}")
        stopping = [simulation for simulation in self._runner.simulations if simulation.is_stopping]
        deadline = time.monotonic() + _HANG_UP_S
        while time.monotonic() < deadline and any(
            simulation.is_stopping and _is_on_call(simulation) for simulation in stopping
        ):
            output.progress("Hanging up")
            self._pause()
        for simulation in stopping:
            if _is_on_call(simulation):
                why = simulation.problem or "The call may still be going."
                output.warn(f"{simulation.persona}: {why}")
            elif simulation.live:
                output.note(f"Ended {simulation.persona}'s call, {simulation.call_id}.")


def _is_on_call(simulation: Simulation) -> bool:
    return not (simulation.is_finished or (simulation.live and simulation.live.has_ended))


class _Printer:
    def __init__(self, simulation: Simulation, unshown: list[Simulation], *, is_quiet: bool):
        self.simulation = simulation
        self._others = [waiting for waiting in unshown if waiting is not simulation]
        self._is_quiet = is_quiet
        self._transcript = GrowingTranscript()
        self._was_reconnecting = False

    def print_heading(self, goal: str, *, is_first: bool) -> None:
        simulation = self.simulation
        title = line((simulation.persona, "strong"), (f"  {simulation.call_id or ''}", "muted"))
        self._print([*([] if is_first else [BLANK]), title, line((goal, "muted")), BLANK])

    def print_new_lines(self) -> None:
        simulation = self.simulation
        if simulation.is_reconnecting and not self._was_reconnecting:
            output.warn(f"{simulation.delay}.")
        self._was_reconnecting = simulation.is_reconnecting
        if simulation.live:
            # Read first, or the last entries could come between the two.
            is_finished = simulation.is_finished
            entries = simulation.live.call.entries
            self._print(self._transcript.new_lines(entries, is_finished=is_finished))

    def show_progress(self) -> None:
        simulation = self.simulation
        words = f"{simulation.persona}: {simulation.state}" + (
            f" ({simulation.delay})" if simulation.delay else ""
        )
        if simulation.live and (in_flight := simulation.live.in_flight) and not simulation.delay:
            words = f"{in_flight[-1].kind}: {in_flight[-1].text[-_WORDS_SHOWN:]}"
        elif self._others:
            states = Counter(simulation.state for simulation in self._others)
            words += " · others: " + ", ".join(f"{n} {state}" for state, n in states.items())
        output.progress(words)

    def print_ending(self) -> None:
        simulation = self.simulation
        verdict = simulation.verdict
        if simulation.live and simulation.live.has_ended:
            call = simulation.live.call
            judged = [*verdict_lines(call), *expectation_lines(simulation.expectations)]
            result = [result_line(verdict), *_case_lines(simulation)]
            self._print([BLANK, *paragraphs(judged, excerpt(call), result)])
        if simulation.state == FAILED:
            output.print_problem(f"{simulation.persona}: {simulation.problem}")
        elif simulation.problem:
            output.warn(f"{simulation.persona}: {simulation.problem}")
        elif self._is_quiet and verdict.cause:
            output.warn(f"{simulation.persona}: {verdict.outcome}: {verdict.cause}")
        if self._is_quiet and simulation.was_case_removed:
            output.warn(f"{simulation.persona}: {REMOVED}.")

    def _print(self, lines: list[Line]) -> None:
        if lines and not self._is_quiet:
            output.print_lines(lines)


def _case_lines(simulation: Simulation) -> list[Line]:
    if case := simulation.case:
        return [output.next_step("It left a case", command("pinecall-tui", case=case.name))]
    if simulation.verdict.outcome != Outcome.BROKEN:
        return []
    why = REMOVED if simulation.was_case_removed else "No case of it was found"
    keep = command("pinecall-tui", "cases", "keep", simulation.call_id)
    return [output.next_step(f"{why}. To keep one", keep)]


def _summary_row(simulation: Simulation) -> list[Cell]:
    return [
        simulation.persona,
        outcome_span(simulation.verdict.outcome),
        (simulation.call_id or "", "muted"),
        simulation.case.name if simulation.case else "",
    ]
