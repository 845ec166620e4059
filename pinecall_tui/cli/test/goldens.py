"""One round of goldens for `test`: run each agent's suite, and print it."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases.find import find_case
from pinecall_tui.actions.runs.play import RunInTheWay, follow
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.run_suite import SuiteResult, run_suite
from pinecall_tui.actions.runs.select import choose_files
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.cli.test.goldens_output import print_empty, print_run, show_progress
from pinecall_tui.cli.test.options import TestOptions
from pinecall_tui.core.errors import Problem, Refused, sentences_of
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs import RUNNING, Run
from pinecall_tui.views.runs.marks import run_span
from pinecall_tui.views.runs.results import WHOLE_SUITE, run_results


class GoldenRounds:
    def __init__(self, args: argparse.Namespace, options: TestOptions, pool: AgentPool) -> None:
        self._args, self._options, self._pool, self._session = args, options, pool, pool.session
        self._has_tests: dict[str, bool] = {}
        self._newest: Run | None = None
        self._warned: set[str] = set()
        self.agents = self._find_agents()

    def _find_agents(self) -> list[str]:
        options, selection = self._options, self._options.selection
        owners = sorted({find_case(self._session, name).agent for name in selection.cases})
        if selection.has_files or selection.has_nightly:
            known = options.agents or options.project.tested_agents() or owners
            return list(dict.fromkeys([*(known or [choose_agent(self._session)]), *owners]))
        return owners

    def play(self, agents: Sequence[str], beside: ChosenSpecs) -> dict[str, list[Result]]:
        """Each agent's results. What stops one agent does not stop the next."""
        if agents:
            output.progress("Choosing what to play")
            choose_files(self._options.project, self.agents, self._options.selection)
        results: dict[str, list[Result]] = {}
        for agent in agents:
            results[agent] = self._results_of(agent)
            self._has_tests[agent] = bool(results[agent])
            if not (results[agent] or self._options.is_narrowed):
                results[agent] = self._empty(agent)
            if not self._args.watch:
                self._pool.stop_all_but(beside.agents)
        # A path or a flag may well have picked another agent's tests alone.
        if any(self._has_tests.values()) or beside.specs:
            return {agent: own for agent, own in results.items() if own}
        return {agent: own or self._empty(agent) for agent, own in results.items()}

    def _empty(self, agent: str) -> list[Result]:
        return [Result(agent, WHOLE_SUITE, Outcome.EMPTY, print_empty(self._args, agent))]

    def _results_of(self, agent: str) -> list[Result]:
        self._newest, self._warned = None, set()
        try:
            result = self._run(agent)
        except KeyboardInterrupt:
            self._note_interruption()
            raise
        except Problem as problem:
            for sentence in sentences_of(problem):
                output.print_problem(sentence)
            return [Result(agent, WHOLE_SUITE, Outcome.NOT_RUN, str(problem))]
        results = run_results(result.run) if result.run else []
        if result.run:
            print_run(self._args, result.run, result)
        if result.error:
            output.print_problem(result.error)
            results.append(Result(agent, WHOLE_SUITE, Outcome.NOT_RUN, result.error))
        return results

    def _note_interruption(self) -> None:
        run = self._newest
        if run and run.status == RUNNING and not self._pool.starts_here(run.agent):
            output.note(f"{run.id} cannot be cancelled: the gateway plays it to its end.")

    def _run(self, agent: str) -> SuiteResult:
        args, options = self._args, self._options
        request = RunRequest(
            agent,
            self._session.env,
            replace(options.selection, agents=self.agents),
            tuple(options.models),
            args.version,
            args.repeat,
            options.line,
            min_held=args.min_held,
        )
        while True:
            try:
                return run_suite(
                    self._pool, request, on_progress=self._on_progress, on_warning=self._warn
                )
            except RunInTheWay as busy:
                question = f"{busy} Follow it, and play yours after it?"
                if not (args.wait or args.watch or output.is_answered_yes(question)):
                    raise Problem(f"{busy} Add --wait to follow it, and play after it.") from None
                self._wait_behind(busy.run_id)
                request = replace(request, waits=True)

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            output.warn(warning)

    def _on_progress(self, run: Run) -> None:
        self._newest = run
        show_progress(run)

    def _wait_behind(self, run_id: str) -> None:
        output.note(f"Waiting behind {run_id}.")
        try:
            blocking_run = follow(self._session, run_id, show_progress)
        except Refused as refusal:
            # One in the other environment cannot be read from here.
            if refusal.status != 404:
                raise
        else:
            output.note(f"{run_id} ended: {run_span(blocking_run)[0]}")
