"""One round of goldens for `test`: choose them, have a process answer, play, and print."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.cases.find import find_case
from pinecall_tui.actions.runs import play as playing
from pinecall_tui.actions.runs import suite
from pinecall_tui.actions.runs.reproductions import write_reproductions
from pinecall_tui.actions.runs.select import choose_cases, choose_files
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import team_differs
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.cli.test.goldens_output import print_empty, print_run, show_progress
from pinecall_tui.cli.test.processes import Processes
from pinecall_tui.cli.test.request import Request
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs import RUNNING, Run
from pinecall_tui.models.settings import YOURS
from pinecall_tui.views.runs.marks import run_span
from pinecall_tui.views.runs.results import WHOLE_SUITE, run_results


class GoldenPlayer:
    """Under --watch it keeps the agents that it started from one round to the next."""

    def __init__(
        self, args: argparse.Namespace, request: Request, session: Session, processes: Processes
    ) -> None:
        self._args, self._request, self._session = args, request, session
        self._processes = processes
        self._has_tests: dict[str, bool] = {}
        self._newest: Run | None = None
        self.agents = self._find_agents()

    @property
    def has_tests(self) -> bool:
        return any(self._has_tests.values())

    def _find_agents(self) -> list[str]:
        request = self._request
        owners = sorted({find_case(self._session, name).agent for name in request.choice.cases})
        if request.choice.has_files or request.choice.has_nightly:
            known = request.agents or request.project.tested_agents() or owners
            return list(dict.fromkeys([*(known or [choose_agent(self._session)]), *owners]))
        return owners

    def play(self, agents: Sequence[str], beside: ChosenSpecs) -> dict[str, list[Result]]:
        """Each agent's results. What stops one agent does not stop the next."""
        suites = self._choose(agents) if agents else {}
        self._has_tests |= {agent: bool(own) for agent, own in suites.items()}
        if self._request.is_narrowed and (self.has_tests or beside.specs):
            suites = {agent: own for agent, own in suites.items() if own}
        results = {}
        for agent, own in suites.items():
            self._newest = None
            results[agent] = self._results_of(agent, own)
            if not self._args.watch:
                self._processes.pool.stop_all_but(beside.agents)
        return results

    def _choose(self, agents: Sequence[str]) -> dict[str, list[Playable]]:
        choice, suites = self._request.choice, {}
        output.progress("Choosing what to play")
        filed = choose_files(self._request.project, self.agents, choice)
        for agent in agents:
            cases = choose_cases(self._session, agent, choice)
            suites[agent] = suite.joined(suite.of_files(filed[agent]), cases)
            for warning in (warning for one in filed[agent] for warning in one.warnings):
                output.warn(warning)
            for name in {one.name for one in cases} & {one.name for one in filed[agent]}:
                output.warn(f"{name} is both a file and a case. The file is played.")
            for one in (one for one in suites[agent] if one.is_repaired):
                output.warn(f"{one.name} was {suite.REPAIR_NOTICE}")
        return suites

    def _results_of(self, agent: str, own: list[Playable]) -> list[Result]:
        if not own:
            return [Result(agent, WHOLE_SUITE, Outcome.EMPTY, print_empty(self._args, agent))]
        try:
            run = self._play(agent, own)
        except KeyboardInterrupt:
            self._note_interruption()
            raise
        except Problem as problem:
            in_part = self._tell(replace(self._newest, has_more=False), own) if self._newest else []
            output.print_problem(str(problem))
            return [*in_part, Result(agent, WHOLE_SUITE, Outcome.NOT_RUN, str(problem))]
        return self._tell(run, own)

    def _note_interruption(self) -> None:
        run = self._newest
        if run and run.status == RUNNING and not self._processes.pool.starts_here(run.agent):
            output.note(f"{run.id} cannot be cancelled: the gateway plays it to its end.")

    def _tell(self, run: Run, own: list[Playable]) -> list[Result]:
        try:
            written = write_reproductions(self._session, run, own, Path.cwd())
        except Problem as problem:
            # The result is paid for, and is still printed.
            written = []
            output.warn(f"The broken goldens were not written out. {problem}")
        print_run(self._args, run, own, written)
        is_own_green = run.has_held and run.setup and run.setup.process.corner == YOURS
        if is_own_green and (differs := team_differs(self._session, run.agent)):
            output.warn(differs)
        return run_results(run)

    def _play(self, agent: str, own: list[Playable]) -> Run:
        args, request = self._args, self._request
        process = self._processes.process_for(agent)
        plan = playing.Plan(
            agent, own, process, request.models, args.version, args.repeat, request.line
        )
        try:
            return playing.play(self._session, plan, self._on_progress)
        except playing.RunInTheWay as busy:
            if not (args.wait or args.watch or _wants_to_follow(busy)):
                raise Problem(f"{busy} Add --wait to follow it, and play after it.") from None
            self._wait_behind(busy.run_id)
        return playing.play(self._session, replace(plan, waits=True), self._on_progress)

    def _on_progress(self, run: Run) -> None:
        self._newest = run
        show_progress(run)

    def _wait_behind(self, run_id: str) -> None:
        output.note(f"Waiting behind {run_id}.")
        try:
            other = playing.follow(self._session, run_id, show_progress)
        except Refused as refusal:
            # One in the other environment cannot be read from here.
            if refusal.status != 404:
                raise
        else:
            output.note(f"{run_id} ended: {run_span(other)[0]}")


def _wants_to_follow(busy: playing.RunInTheWay) -> bool:
    return output.is_answered_yes(f"{busy} Follow it, and play yours after it?")
