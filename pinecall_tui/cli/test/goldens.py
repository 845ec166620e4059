"""One round of goldens for `test`: the agents' suites play side by side, and print in order."""

import argparse
from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import replace

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases.find import find_case
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.select import choose_files
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.cli.test.agent_suite import AgentSuite
from pinecall_tui.cli.test.goldens_output import print_empty, print_run, show_progress
from pinecall_tui.cli.test.options import TestOptions
from pinecall_tui.core.errors import Problem, sentences_of
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs.run import RUNNING
from pinecall_tui.views.runs.results import WHOLE_SUITE, run_results

_POLL_S = 0.1


class GoldenRounds:
    def __init__(self, args: argparse.Namespace, options: TestOptions, pool: AgentPool) -> None:
        self._args, self._options, self._pool, self._session = args, options, pool, pool.session
        self._has_tests: dict[str, bool] = {}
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
        suites = [self._suite_of(agent, beside) for agent in agents]
        results: dict[str, list[Result]] = {}
        try:
            for suite in suites:
                self._wait_for(suite, suites)
                own = results[suite.agent] = self._results_of(suite)
                self._has_tests[suite.agent] = bool(own)
                if not (own or self._options.is_narrowed):
                    results[suite.agent] = self._empty(suite.agent)
        except KeyboardInterrupt:
            self._say_what_is_left([suite for suite in suites if suite.agent not in results])
            raise
        finally:
            for suite in suites:
                suite.stop()
        # A path or a flag may well have picked another agent's tests alone.
        if any(self._has_tests.values()) or beside.specs:
            return {agent: own for agent, own in results.items() if own}
        return {agent: own or self._empty(agent) for agent, own in results.items()}

    def _empty(self, agent: str) -> list[Result]:
        return [Result(agent, WHOLE_SUITE, Outcome.EMPTY, print_empty(self._args, agent))]

    def _suite_of(self, agent: str, beside: ChosenSpecs) -> AgentSuite:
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
        keeps_process = args.watch or agent in beside.agents
        return AgentSuite(args, self._pool, request, keeps_process=keeps_process)

    def _wait_for(self, awaited: AgentSuite, suites: Sequence[AgentSuite]) -> None:
        # A suite has one call going at a time. Two debuggers cannot share a port.
        most = 1 if self._args.inspect else self._args.jobs
        while not awaited.has_ended:
            going = [suite for suite in suites if not suite.has_ended][:most]
            for suite in going:
                if suite.future is None:
                    suite.start()
            awaited.speak()
            show_progress({suite.agent: suite.shown_run for suite in going})
            # A wait with no end cannot be interrupted on every system.
            wait([suite.future for suite in going if suite.future], _POLL_S, "FIRST_COMPLETED")

    def _results_of(self, suite: AgentSuite) -> list[Result]:
        assert suite.future, "it has ended"
        suite.speak()
        try:
            result = suite.future.result()
        except Problem as problem:
            for sentence in sentences_of(problem):
                output.print_problem(sentence)
            return [Result(suite.agent, WHOLE_SUITE, Outcome.NOT_RUN, str(problem))]
        results = run_results(result.run) if result.run else []
        if result.run:
            print_run(self._args, result.run, result)
        if result.error:
            output.print_problem(result.error)
            results.append(Result(suite.agent, WHOLE_SUITE, Outcome.NOT_RUN, result.error))
        return results

    def _say_what_is_left(self, unprinted: Sequence[AgentSuite]) -> None:
        """After Ctrl+C. A suite that ended while it waited to be printed is paid for."""
        for suite in unprinted:
            run = suite.own_run
            if suite.future and suite.has_ended and not suite.future.exception():
                self._results_of(suite)
            elif run and run.status == RUNNING and not self._pool.starts_here(run.agent):
                output.note(f"{run.id} cannot be cancelled: the gateway plays it to its end.")
