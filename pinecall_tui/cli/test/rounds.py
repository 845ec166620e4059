"""The rounds of `test`: one, or one for each save. Each ends in results and reports."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.runs.select import choose_files
from pinecall_tui.actions.runs.watch import Save, Watched, watch
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.actions.stalls import reporting_stalls
from pinecall_tui.cli import output, streams
from pinecall_tui.cli.connect import open_session
from pinecall_tui.cli.test.goldens import GoldenRounds
from pinecall_tui.cli.test.options import TestOptions, options_of
from pinecall_tui.cli.test.reports import UNFINISHED, VERB, report_paths, write_reports
from pinecall_tui.cli.test.specs import SpecRounds
from pinecall_tui.cli.test.specs_output import NO_SPEC, print_file_faults
from pinecall_tui.core.errors import Problem, sentences_of
from pinecall_tui.core.text import listed
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result, exit_code_of
from pinecall_tui.views.runs.results import WHOLE_SUITE


def play_rounds(args: argparse.Namespace) -> int:
    write_reports(args, [UNFINISHED])  # A bad path is named before anything is spent.
    try:
        options = options_of(args)
        # A bad file is named before a missing key is.
        if options.agents and not args.watch:
            choose_files(options.project, options.agents, options.selection)
        print_file_faults(specs := options.read_specs())
        with (
            open_session(args, project=options.project) as session,
            _open_pool(args, session) as pool,
        ):
            rounds = _Rounds(args, options, pool, specs)
            if args.watch:
                rounds.watch()
            rounds.play()
    except Problem as problem:
        write_reports(args, [_not_run(problem)])
        raise
    rounds.write_reports()
    return rounds.exit_code


def _open_pool(args: argparse.Namespace, session: Session) -> AgentPool:
    def note_debugger(_agent: str) -> None:
        if args.inspect:
            output.note("Node's debugger listens on 127.0.0.1:9229.")

    options = PoolOptions(args.file, args.inspect, args.attach, args.team)
    return AgentPool(session, options, on_start=note_debugger)


def _not_run(problem: Problem) -> Result:
    return Result(VERB, WHOLE_SUITE, Outcome.NOT_RUN, str(problem))


class _Rounds:
    """The tests that are due, and the newest result of each. Goldens play before specs."""

    def __init__(
        self, args: argparse.Namespace, options: TestOptions, pool: AgentPool, chosen: ChosenSpecs
    ) -> None:
        self._args, self._options, self._chosen = args, options, chosen
        self._goldens = GoldenRounds(args, options, pool)
        self._specs = SpecRounds(args, options, pool)
        self._session = pool.session
        self._confirmed: set[str] = set()
        self._newest: dict[str, list[Result]] = {}
        self._due_agents = set(self._goldens.agents)
        self._due_specs = {spec.path for spec in chosen.specs} | set(chosen.unreadable)
        self._confirm([*self._goldens.agents, *chosen.agents])

    @property
    def results(self) -> list[Result]:
        of_goldens = [result for own in self._newest.values() for result in own]
        return [*of_goldens, *self._specs.results(self._chosen)]

    @property
    def exit_code(self) -> int:
        if self._chosen.unreadable:
            return 2
        return exit_code_of(self.results)

    def write_reports(self) -> None:
        has_calls = any(result.calls for result in self.results)
        write_reports(self._args, self.results, self._session.store if has_calls else None)

    def play(self) -> None:
        with reporting_stalls(self._session, output.warn):
            self._play_what_is_due()

    def _play_what_is_due(self) -> None:
        due_agents = self._due_agents
        played = self._goldens.play(
            [agent for agent in self._goldens.agents if agent in due_agents], self._chosen
        )
        self._newest = {
            agent: own for agent, own in self._newest.items() if agent not in due_agents
        } | played
        due_agents.clear()
        if self._chosen.is_empty and self._options.spec_paths and not self._newest:
            raise Problem(NO_SPEC)
        if not (due := self._chosen.only(self._due_specs)).is_empty:
            self._confirm(due.agents)
            self._specs.play(due)
        self._due_specs.clear()

    def watch(self) -> None:
        """Until Ctrl+C, or until nobody reads the output."""
        args, options, agents = self._args, self._options, self._goldens.agents
        typed = [Path(name) for path in options.selection.paths for name in (path, f"{path}.json")]
        watched = Watched(
            options.project,
            # A saved spec may come to name any of the project's agents.
            [*agents, *options.agents] if options.spec_paths else agents,
            [*typed, args.file] if args.file else typed,
            options.spec_paths,
            report_paths(args),
        )
        names = listed([*agents, "the specs"] if options.spec_paths else agents)

        def play_round(saves: list[Save]) -> None:
            if saves:
                self._mark_due(saves)
            self.play()
            self.write_reports()

        def on_problem(problem: Problem) -> None:
            for sentence in sentences_of(problem):
                output.print_problem(sentence)
            write_reports(args, [_not_run(problem)])

        def on_idle() -> None:
            output.note(f"\nWatching {names} for a save. Ctrl+C ends it.")

        stop = streams.reader_gone()
        watch(watched, play_round, on_problem, on_idle=on_idle, matters=self._matters, stop=stop)

    def _confirm(self, agents: Sequence[str]) -> None:
        """Production asks first, once for each agent."""
        new = [agent for agent in dict.fromkeys(agents) if agent not in self._confirmed]
        if self._args.prod and new:
            output.confirm(self._args, f"Play {listed(new)} in production, where tools are real?")
        self._confirmed.update(new)

    def _matters(self, save: Save) -> bool:
        return save.agent in (None, *self._goldens.agents) or any(
            map(save.concerns, self._chosen.specs)
        )

    def _mark_due(self, saves: list[Save]) -> None:
        paths = list(dict.fromkeys(path for save in saves for path in save.change.paths))
        more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        output.note(f"\nSaved: {output.shown_path(paths[0])}{more}")
        self._due_agents |= {save.agent for save in saves if save.agent}
        self._chosen = chosen = self._options.read_specs()
        self._due_specs |= {
            spec.path for spec in chosen.specs if any(save.concerns(spec) for save in saves)
        }
        self._due_specs |= set(chosen.unreadable)
        print_file_faults(chosen.only(self._due_specs))
