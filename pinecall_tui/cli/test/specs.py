"""One round of specs for `test`: have a process answer each, play them side by side, and print."""

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.background import run_in_background
from pinecall_tui.actions.specs.runner import SpecRunner
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.cli.test.options import TestOptions
from pinecall_tui.cli.test.specs_output import print_spec, print_totals
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.specs.spec import WAITING_FOR_LINE, Spec, SpecResult
from pinecall_tui.views.specs.results import PlayedSpec, spec_result

_POLL_S = 0.1
_Plays = list[Future[SpecResult]]


class SpecRounds:
    """It keeps each spec's newest plays, since under --watch a round plays only some."""

    def __init__(self, args: argparse.Namespace, options: TestOptions, pool: AgentPool) -> None:
        self._args, self._pool = args, pool
        self._runner = SpecRunner(pool, jobs=args.jobs, judge=options.judge)
        self._newest: dict[Path, PlayedSpec] = {}
        self._has_noted_judging = False

    def play(self, chosen: ChosenSpecs) -> None:
        agents = dict.fromkeys(spec.agent for spec in chosen.specs if not spec.needs_voice)
        starting = {
            agent: run_in_background(f"starting {agent}", partial(self._pool.process_for, agent))
            for agent in agents
        }
        processes = {agent: self._process_or_why_not(agent, starting[agent]) for agent in agents}
        if any(isinstance(process, AgentProcess) for process in processes.values()):
            self._note_judging()
        try:
            running = {
                spec.path: self._start(spec, processes.get(spec.agent, "")) for spec in chosen.specs
            }
            for path, plays in _as_ended(running, self._runner):
                self._newest[path] = played = PlayedSpec(plays, self._args.min_held)
                print_spec(self._args, played)
        finally:
            output.progress("Hanging up")
            self._runner.close()
        print_totals(self._args, [self._newest[spec.path] for spec in chosen.specs], chosen)

    def results(self, chosen: ChosenSpecs) -> list[Result]:
        played = (self._newest[spec.path] for spec in chosen.specs if spec.path in self._newest)
        wrong = (
            Result("specs", str(file), Outcome.NOT_RUN, why)
            for file, why in chosen.unreadable.items()
        )
        return [*map(spec_result, played), *wrong]

    def _note_judging(self) -> None:
        if not self._has_noted_judging:
            output.note("Each spec is a real call, which the gateway judges like any other.")
        self._has_noted_judging = True

    def _process_or_why_not(self, agent: str, starting: Future[AgentProcess]) -> AgentProcess | str:
        output.say_starting(agent)
        while not starting.done():
            wait([starting], _POLL_S)
        try:
            process = starting.result()
        except Problem as problem:
            return str(problem)
        if warning := self._pool.not_yours_warning(agent, process):
            output.warn(warning)
        return process

    def _start(self, spec: Spec, process: AgentProcess | str) -> _Plays:
        env, repeat = self._pool.session.env, self._args.repeat
        if isinstance(process, str):
            return [self._runner.not_played(spec, env, process) for _ in range(repeat)]
        return self._runner.start([spec] * repeat, env, process)


def _as_ended(
    running: dict[Path, _Plays], runner: SpecRunner
) -> Iterator[tuple[Path, tuple[SpecResult, ...]]]:
    """Each spec once its last play has ended."""
    every: Sequence[Future[SpecResult]] = [play for plays in running.values() for play in plays]
    has_noted_wait = False
    while running:
        left = [play for play in every if not play.done()]
        output.progress(f"Playing specs: {len(every) - len(left)} of {len(every)} calls ended")
        if runner.is_waiting_for_line and not has_noted_wait:
            output.note(WAITING_FOR_LINE)
            has_noted_wait = True
        # A wait with no end cannot be interrupted on every system.
        wait(left, _POLL_S, "FIRST_COMPLETED")
        for path in [path for path, plays in running.items() if all(play.done() for play in plays)]:
            yield path, tuple(play.result() for play in running.pop(path))
