"""One round of specs for `test`: have a process answer each, play them side by side, and print."""

import argparse
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from pinecall_tui.actions.session import Session
from pinecall_tui.actions.specs.play import play_spec
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.cli.test.processes import Processes
from pinecall_tui.cli.test.request import Request
from pinecall_tui.cli.test.specs_output import print_spec, print_totals
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.models.specs import NOT_CONNECTED, Spec, SpecResult
from pinecall_tui.specs.judges import judge_name
from pinecall_tui.views.specs.results import PlayedSpec, spec_result

_LOOK_S = 0.1
_Plays = list[Future[SpecResult]]


class SpecPlayer:
    """It keeps each spec's newest plays, since under --watch a round plays only some."""

    def __init__(
        self, args: argparse.Namespace, request: Request, session: Session, processes: Processes
    ) -> None:
        self._args, self._request, self._session, self._processes = (
            args,
            request,
            session,
            processes,
        )
        self._newest: dict[Path, PlayedSpec] = {}
        self._has_told_of_judging = False

    def play(self, chosen: ChosenSpecs) -> None:
        self._processes.confirm(chosen.agents)
        processes = {agent: self._process_or_why_not(agent) for agent in chosen.agents}
        if any(isinstance(one, AgentProcess) for one in processes.values()):
            self._tell_of_judging()
        with _stoppable_pool(self._args.jobs) as (pool, stop):
            going = {
                spec.path: [
                    pool.submit(self._play_once, spec, processes[spec.agent], stop)
                    for _ in range(self._args.repeat)
                ]
                for spec in chosen.specs
            }
            for path, played in _as_ended(going):
                self._newest[path] = played
                print_spec(self._args, played)
        print_totals(self._args, [self._newest[spec.path] for spec in chosen.specs], chosen)

    def results(self, chosen: ChosenSpecs) -> list[Result]:
        played = (self._newest[spec.path] for spec in chosen.specs if spec.path in self._newest)
        wrong = (
            Result("specs", str(file), Outcome.NOT_RUN, why)
            for file, why in chosen.unreadable.items()
        )
        return [*map(spec_result, played), *wrong]

    def _tell_of_judging(self) -> None:
        if not self._has_told_of_judging:
            output.note("Each spec is a real call, which the gateway judges like any other.")
        self._has_told_of_judging = True

    def _process_or_why_not(self, agent: str) -> AgentProcess | str:
        try:
            process = self._processes.process_for(agent)
            # Opened here, since each thread would otherwise open one of its own.
            _ = self._session.store
        except Problem as problem:
            return str(problem)
        return process

    def _play_once(
        self, spec: Spec, process: AgentProcess | str, stop: threading.Event
    ) -> SpecResult:
        judge, session = self._request.judge, self._session
        if isinstance(process, AgentProcess):
            return play_spec(session, spec, process, judge=judge, stop=stop)
        return SpecResult(
            file=str(spec.path),
            agent=spec.agent,
            env=session.env,
            description=spec.description,
            judge=judge_name(judge, spec.judge),
            started_at=time.time(),
            outcome=NOT_CONNECTED,
            summary=process,
        )


@contextmanager
def _stoppable_pool(jobs: int) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """However it is left, nothing more starts, and each call is hung up before the agent stops."""
    pool, stop = ThreadPoolExecutor(jobs), threading.Event()
    try:
        yield pool, stop
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop.set()
        output.progress("Hanging up")
        pool.shutdown()


def _as_ended(going: dict[Path, _Plays]) -> Iterator[tuple[Path, PlayedSpec]]:
    """Each spec once its last play has ended."""
    every: Sequence[Future[SpecResult]] = [play for plays in going.values() for play in plays]
    while going:
        left = [play for play in every if not play.done()]
        output.progress(f"Playing specs: {len(every) - len(left)} of {len(every)} calls ended")
        # A wait with no end cannot be interrupted on every system.
        wait(left, _LOOK_S, "FIRST_COMPLETED")
        for path in [path for path, plays in going.items() if all(one.done() for one in plays)]:
            yield path, PlayedSpec(tuple(play.result() for play in going.pop(path)))
