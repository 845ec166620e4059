"""Running simulations together, and printing them one after another, each as it grows."""

import shlex
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

from pinecall_tui.actions.simulations.simulate import FAILED, Simulation
from pinecall_tui.cli import output
from pinecall_tui.cli.simulate.sound import Ear
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.models import calls
from pinecall_tui.models.live_call import LiveCall
from pinecall_tui.views.calls.transcript import excerpt, happening_lines, verdict_lines
from pinecall_tui.views.lines import BLANK, Line, Span, line, paragraphs

_HEADINGS = ("persona", "result", "call", "case")
_HANG_UP_S = 10.0
_TICK_S = 0.1
_WORDS_SHOWN = 60


def watch(
    simulations: list[Simulation], goals: dict[str, str], ear: Ear, *, is_quiet: bool
) -> None:
    """Whatever ends this early, Ctrl+C or a closed pipe, ends the calls too."""
    changed = threading.Event()
    pool = ThreadPoolExecutor(len(simulations), "simulation")
    try:
        runs = {simulation: pool.submit(simulation.run, changed.set) for simulation in simulations}
        unshown = list(simulations)
        while unshown:
            # One that waits its turn does not delay one that is on the line.
            shown = next(
                (simulation for simulation in unshown if simulation.live or simulation.is_finished),
                None,
            )
            if shown is None:
                _Printer(unshown[0], unshown, is_quiet=is_quiet).show_progress()
                _pause(changed)
                continue
            printer = _Printer(shown, unshown, is_quiet=is_quiet)
            printer.print_heading(goals[shown.persona], is_first=unshown == simulations)
            _print_to_the_end(printer, runs[shown], ear, changed)
            unshown.remove(shown)
    except BaseException:
        _hang_up(simulations, changed)
        raise
    finally:
        for simulation in simulations:
            simulation.leave()
        pool.shutdown(wait=False)
    if len(simulations) > 1 and not is_quiet:
        output.print_lines([BLANK, *output.table(_HEADINGS, map(_summary_row, simulations))])


def _pause(changed: threading.Event) -> None:
    changed.wait(_TICK_S)
    changed.clear()


def _print_to_the_end(
    printer: "_Printer", run: Future[None], ear: Ear, changed: threading.Event
) -> None:
    while not run.done():
        ear.follow(printer.simulation)
        printer.print_new_lines()
        printer.show_progress()
        _pause(changed)
    run.result()
    ear.follow(printer.simulation)
    printer.print_new_lines()
    printer.print_ending()


def _hang_up(simulations: list[Simulation], changed: threading.Event) -> None:
    for simulation in simulations:
        try:
            simulation.stop()
        except Problem as problem:
            output.warn(f"{simulation.persona}: {problem}")
    stopping = [simulation for simulation in simulations if simulation.is_stopping]
    deadline = time.monotonic() + _HANG_UP_S
    while time.monotonic() < deadline and any(
        simulation.is_stopping and _is_on_call(simulation) for simulation in stopping
    ):
        output.progress("Hanging up")
        _pause(changed)
    for simulation in stopping:
        if _is_on_call(simulation):
            output.warn(
                f"{simulation.persona}: {simulation.problem or 'The call may still be going.'}"
            )
        elif simulation.live:
            output.note(f"Ended {simulation.persona}'s call, {simulation.call_id}.")


def _is_on_call(simulation: Simulation) -> bool:
    return not (simulation.is_finished or (simulation.live and simulation.live.has_ended))


class _Printer:
    def __init__(self, simulation: Simulation, unshown: list[Simulation], *, is_quiet: bool):
        self.simulation = simulation
        self._others = [simulation for simulation in unshown if simulation is not simulation]
        self._is_quiet = is_quiet
        self._printed: set[int | None] = set()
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
            settled = _settled_lines(simulation.live, is_finished=simulation.is_finished)
            new_lines = [shown for shown in settled if shown.seq not in self._printed]
            self._printed.update(shown.seq for shown in new_lines)
            self._print(new_lines)

    def show_progress(self) -> None:
        simulation = self.simulation
        words = f"{simulation.persona}: {simulation.state}" + (
            f" ({simulation.delay})" if simulation.delay else ""
        )
        if simulation.live and (in_flight := simulation.live.in_flight) and not simulation.delay:
            words = f"{in_flight[-1].kind}: {in_flight[-1].text[-_WORDS_SHOWN:]}"
        elif self._others:
            states = Counter(other.state for other in self._others)
            words += " · others: " + ", ".join(f"{n} {state}" for state, n in states.items())
        output.progress(words)

    def print_ending(self) -> None:
        simulation = self.simulation
        if simulation.live and simulation.live.is_over:
            call = simulation.live.call
            self._print(
                [BLANK, *paragraphs(verdict_lines(call), excerpt(call), _case_lines(simulation))]
            )
        if simulation.state == FAILED:
            output.print_problem(f"{simulation.persona}: {simulation.problem}")
        elif simulation.why_unjudged and (
            self._is_quiet or not (simulation.live and simulation.live.is_over)
        ):
            output.warn(f"{simulation.persona} was not judged: {simulation.why_unjudged}")

    def _print(self, lines: list[Line]) -> None:
        if lines and not self._is_quiet:
            output.print_lines(lines)


def _settled_lines(live: LiveCall, *, is_finished: bool) -> list[Line]:
    """A printed line cannot grow, so a tool waits for its result. Speech never waits for it."""
    call = live.call
    lines = happening_lines(call)
    if is_finished or call.last("call.ended") is not None:
        return lines
    running = {m.seq for m in call.moments if m.kind == calls.TOOL and m.result is None}
    spoken = max((m.seq for m in call.moments if m.kind in (calls.AGENT, calls.CALLER)), default=0)
    first_pending = min((seq for seq in running if seq > spoken), default=float("inf"))
    return [
        shown for shown in lines if shown.seq not in running and (shown.seq or 0) < first_pending
    ]


def _case_lines(simulation: Simulation) -> list[Line]:
    if case := simulation.case:
        return [output.next_step("It left a case", f"pinecall-tui --case {shlex.quote(case.name)}")]
    if simulation.passed is False:
        command = f"pinecall-tui cases keep {simulation.call_id}"
        return [output.next_step("No case of it was found. To keep one", command)]
    return []


def _summary_row(simulation: Simulation) -> list[Cell]:
    results: dict[bool | None, Span] = {True: ("✓ held", "good"), False: ("✗ broke", "bad")}
    unjudged: Span = ("? failed" if simulation.state == FAILED else "? not judged", "warn")
    return [
        simulation.persona,
        results.get(simulation.passed, unjudged),
        (simulation.call_id or "", "muted"),
        simulation.case.name if simulation.case else "",
    ]
