"""`remember`: test which facts memory extracts from scripted calls."""

import argparse
from pathlib import Path

from pinecall_tui.actions.agents.choose import choose_agent, project_agent, project_of
from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.memory import evaluate
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count, has_words, listed
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.models.wire.memory_tests import ExtractionRun
from pinecall_tui.project.layout import Project
from pinecall_tui.project.memory_tests import case_paths, read_cases
from pinecall_tui.views.calls.result import result_json
from pinecall_tui.views.memory.report import extraction_lines


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="memory tests, as files, folders or names (default: all)",
    )
    parser.add_argument("--file", type=Path, metavar="FILE", help="the agent's class file")
    parser.add_argument(
        "--grep", default="", metavar="TEXT", help="only tests with this text in the name"
    )


def run(args: argparse.Namespace) -> int:
    project, named = project_of(args.file, args.agent)
    named = project_agent(project, named)
    with (
        open_session(args, project=project) as session,
        AgentPool(session, PoolOptions(args.file), on_start=output.say_starting) as pool,
    ):
        agent = named or choose_agent(session)
        cases = _choose_cases(args, project, agent)
        evaluate.check_allowed(session)
        if not (process := pool.process_for(agent)).is_local:
            output.note(f"Using {process.words}.")
        return _extract(args, session, agent, cases)


def _choose_cases(args: argparse.Namespace, project: Project, agent: str) -> list[Json]:
    paths = case_paths(project, agent, args.paths)
    if not (cases := read_cases(paths)):
        raise Problem(f"No case is in {listed([str(path) for path in paths])}. Write one there.")
    if chosen := [case for case in cases if has_words(case["name"], args.grep)]:
        return chosen
    raise Problem(f"No case has {args.grep!r} in its name. Change --grep, or drop it.")


def _extract(args: argparse.Namespace, session: Session, agent: str, cases: list[Json]) -> int:
    runs: list[ExtractionRun] = []
    output.progress(f"Asking the model about {count(len(cases), 'case')}")
    try:
        for extraction in evaluate.run_extractions(session, agent, cases, output.note):
            runs.append(extraction)
    except Problem as problem:
        if not runs:
            raise
        # What was paid for is shown, though never as the whole.
        left = len(cases) - evaluate.join_runs(runs)["cases"]
        output.print_problem(f"{problem} No result came for {count(left, 'case')}.")
    whole = evaluate.join_runs(runs) | {"cases": len(cases)}
    verdict = evaluate.extraction_verdict(whole)
    output.answer(args, {**whole, **result_json(verdict)}, lambda: extraction_lines(whole))
    return exit_code([verdict.outcome])
