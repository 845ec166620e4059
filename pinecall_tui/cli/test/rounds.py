"""The rounds of `test`: one, or one for each save. Each ends in results and reports."""

import argparse
from contextlib import closing

from pinecall_tui.actions.runs.select import choose_files
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.cli.test.goldens import GoldenPlayer
from pinecall_tui.cli.test.processes import Processes
from pinecall_tui.cli.test.reports import write_reports
from pinecall_tui.cli.test.request import Request, request_of
from pinecall_tui.cli.test.saves import Save, await_saves, saves_of
from pinecall_tui.cli.test.specs import SpecPlayer
from pinecall_tui.cli.test.specs_output import NO_SPEC, print_file_faults
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result, exit_code_of
from pinecall_tui.views.runs.results import WHOLE_SUITE

_VERB = "pinecall-tui test"


def play_rounds(args: argparse.Namespace) -> int:
    # Whatever ends this early, CI never reads the report of an earlier run.
    write_reports(
        args, [Result(_VERB, WHOLE_SUITE, Outcome.UNFINISHED, "It was stopped before its end.")]
    )
    try:
        request = request_of(args)
        # A bad file is named before a missing key is.
        if request.agents and not args.watch:
            choose_files(request.project, request.agents, request.choice)
        print_file_faults(specs := request.read_specs())
        with (
            open_session(args, project=request.project) as session,
            closing(Processes(args, session)) as processes,
        ):
            rounds = _Rounds(args, request, session, processes, specs)
            if args.watch:
                rounds.watch()
            rounds.play()
    except Problem as problem:
        write_reports(args, [_not_run(problem)])
        raise
    write_reports(args, rounds.results)
    return rounds.exit_code


def _not_run(problem: Problem) -> Result:
    return Result(_VERB, WHOLE_SUITE, Outcome.NOT_RUN, str(problem))


class _Rounds:
    """What is owed a play, and the newest result of each test. Goldens play before specs."""

    def __init__(
        self,
        args: argparse.Namespace,
        request: Request,
        session: Session,
        processes: Processes,
        chosen: ChosenSpecs,
    ) -> None:
        self._args, self._request, self._chosen = args, request, chosen
        self._goldens = GoldenPlayer(args, request, session, processes)
        self._specs = SpecPlayer(args, request, session, processes)
        self._newest: dict[str, list[Result]] = {}
        self._owed_agents = set(self._goldens.agents)
        self._owed_specs = {spec.path for spec in chosen.specs} | set(chosen.unreadable)
        processes.confirm([*self._goldens.agents, *chosen.agents])

    @property
    def results(self) -> list[Result]:
        of_goldens = [one for own in self._newest.values() for one in own]
        return [*of_goldens, *self._specs.results(self._chosen)]

    @property
    def exit_code(self) -> int:
        """Unlike a golden, a spec that did not pass is 1, whoever's fault that was."""
        if self._chosen.unreadable:
            return 2
        if not all(one.has_held for one in self._specs.results(self._chosen)):
            return 1
        return exit_code_of(self.results)

    def play(self) -> None:
        owed = self._owed_agents
        played = self._goldens.play(
            [one for one in self._goldens.agents if one in owed], self._chosen
        )
        self._newest = {one: own for one, own in self._newest.items() if one not in owed} | played
        owed.clear()
        if self._chosen.is_empty and self._request.spec_paths and not self._newest:
            raise Problem(NO_SPEC)
        if not (due := self._chosen.only(self._owed_specs)).is_empty:
            self._specs.play(due)
        self._owed_specs.clear()

    def watch(self) -> None:
        """Until Ctrl+C."""
        request, agents = self._request, self._goldens.agents
        # A saved spec may come to name any of the project's agents.
        coded = request.agents if request.spec_paths else []
        with saves_of(self._args, request, [*agents, *coded]) as saves:
            while True:
                try:
                    self.play()
                    write_reports(self._args, self.results)
                except Problem as problem:
                    output.print_problem(str(problem))
                    write_reports(self._args, [_not_run(problem)])
                watched = [*agents, "the specs"] if request.spec_paths else agents
                output.note(f"\nWatching {listed(watched)} for a save. Ctrl+C ends it.")
                self._owe(await_saves(saves, self._matters))

    def _matters(self, save: Save) -> bool:
        return save.agent in (None, *self._goldens.agents) or any(
            map(save.concerns, self._chosen.specs)
        )

    def _owe(self, saves: list[Save]) -> None:
        self._owed_agents |= {save.agent for save in saves if save.agent}
        self._chosen = chosen = self._request.read_specs()
        self._owed_specs |= {
            one.path for one in chosen.specs if any(save.concerns(one) for save in saves)
        }
        self._owed_specs |= set(chosen.unreadable)
        print_file_faults(chosen.only(self._owed_specs))
