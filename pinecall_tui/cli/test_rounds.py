"""The rounds of `test`: one, or one for each save. Each ends in results and reports."""

import argparse
import queue
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.cli.test_goldens import GoldenPlayer
from pinecall_tui.cli.test_reports import report_paths, write_reports
from pinecall_tui.cli.test_request import Request, request_of, shown_path
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.results import NOT_RUN, UNFINISHED, Result, exit_code_of
from pinecall_tui.core.text import listed
from pinecall_tui.harness.choosing import choose_files
from pinecall_tui.project.watch import Change, watch_project
from pinecall_tui.views.run_results import WHOLE_SUITE

_VERB = "pinecall-tui test"
_Saves = queue.SimpleQueue[tuple[str, Change]]


def play_rounds(args: argparse.Namespace) -> int:
    # Whatever ends this early, CI never reads the report of an earlier run.
    write_reports(args, [Result(_VERB, WHOLE_SUITE, UNFINISHED, "It was stopped before its end.")])
    try:
        request = request_of(args)
        if request.agents and not args.watch:
            # A bad file is named before a missing key is.
            choose_files(request.project, request.agents, request.choice)
        with open_session(args) as session, closing(GoldenPlayer(args, request, session)) as player:
            if args.watch:
                _watch(args, request, player)
            results = [one for own in player.play(player.agents).values() for one in own]
    except Problem as problem:
        write_reports(args, [_not_run(problem)])
        raise
    write_reports(args, results)
    return exit_code_of(results)


def _not_run(problem: Problem) -> Result:
    return Result(_VERB, WHOLE_SUITE, NOT_RUN, str(problem))


def _watch(args: argparse.Namespace, request: Request, player: GoldenPlayer) -> None:
    """Until Ctrl+C. The reports hold each agent's newest round."""
    newest: dict[str, list[Result]] = {}
    owed = set(player.agents)
    with _saves_of(args, request, player.agents) as saves:
        while True:
            try:
                played = player.play([agent for agent in player.agents if agent in owed])
                newest = {agent: own for agent, own in newest.items() if agent not in owed} | played
                owed.clear()
                write_reports(args, [one for own in newest.values() for one in own])
            except Problem as problem:
                output.print_problem(str(problem))
                write_reports(args, [_not_run(problem)])
            output.note(f"\nWatching {listed(player.agents)} for a save. Ctrl+C ends it.")
            owed |= _await_saves(saves)


def _await_saves(saves: _Saves) -> set[str]:
    """The agents whose files were saved, during the last round or after it."""
    taken = [saves.get()]
    while not saves.empty():
        taken.append(saves.get())
    paths = list(dict.fromkeys(shown_path(path) for _, one in taken for path in one.paths))
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    output.note(f"\nSaved: {paths[0]}{more}")
    return {agent for agent, _ in taken}


@contextmanager
def _saves_of(
    args: argparse.Namespace, request: Request, agents: Sequence[str]
) -> Iterator[_Saves]:
    saves, stop = _Saves(), threading.Event()
    typed = [Path(name) for one in args.paths for name in (one, f"{one}.json")]
    extras = [*typed, args.file] if args.file else typed

    def pass_on(agent: str, changes: Iterable[Change]) -> None:
        for change in changes:
            saves.put((agent, change))

    with ExitStack() as stack:
        for agent in agents:
            watch = watch_project(request.project, agent, extras, stop, ignored=report_paths(args))
            changes = stack.enter_context(watch)
            threading.Thread(target=pass_on, args=(agent, changes), daemon=True).start()
        stack.callback(stop.set)
        yield saves
