"""`docs eval`: whether a knowledge base finds the right passage for each question."""

import argparse
from pathlib import Path

from pinecall_tui.actions.agents.choose import choose_agent, project_agent, project_of
from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.docs import attached_base, evaluate_base
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.parsing import SubVerbs, within
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.models.wire.declaration import AttachedBase
from pinecall_tui.project.docs_tests import RETRIEVAL_GOLDEN, read_questions
from pinecall_tui.project.memory_tests import find_in_tests
from pinecall_tui.views.calls.result import result_json
from pinecall_tui.views.docs import retrieval_lines

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    words = "test whether a knowledge base finds the right passage for each question"
    add = SubVerbs(parser, default="eval").add("eval", words, evaluate).add_argument
    add(
        "golden",
        nargs="?",
        type=Path,
        metavar="GOLDEN",
        help=f"a file of questions (default: {RETRIEVAL_GOLDEN})",
    )
    add("--base", metavar="NAME", help="the knowledge base (default: the one that the agent reads)")
    add(
        "--k",
        type=within(int, 1, 1000),
        metavar="N",
        help="how many passages each question gets (default: the agent's own, or 8 with --base)",
    )
    add("--file", type=Path, metavar="FILE", help="the agent's class file")


def evaluate(args: argparse.Namespace, session: Session) -> int:
    if args.base is not None and not args.base.strip():
        raise Problem("--base is empty. Name a knowledge base, or drop the flag.")
    project, named = project_of(args.file, args.agent)
    path = args.golden or find_in_tests(project, project_agent(project, named), RETRIEVAL_GOLDEN)
    questions = read_questions(path)
    if reason := session.identity.lacks("knowledge"):
        raise Problem(reason)
    base: AttachedBase = {"base": args.base}
    if not args.base:
        session.project = project
        with AgentPool(session, PoolOptions(args.file), on_start=output.say_starting) as pool:
            base = attached_base(pool, named or choose_agent(session))
    output.progress(f"Asking {count(len(questions), 'question')}")
    result = evaluate_base(session, base, questions, args.k)
    output.answer(
        args,
        {**result.score, **result_json(result.verdict), "warnings": result.warnings},
        lambda: retrieval_lines(result.score, result.verdict, result.files),
    )
    for warning in result.warnings:
        output.warn(warning)
    return exit_code([result.verdict.outcome])
