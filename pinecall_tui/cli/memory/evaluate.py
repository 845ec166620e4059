"""`memory eval`: whether the right facts come back for a question."""

import argparse
from pathlib import Path

from pinecall_tui.actions.agents.choose import project_agent, project_of
from pinecall_tui.actions.memory.evaluate import recall_verdict, score_recall
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import SubVerbs, within
from pinecall_tui.core.text import count
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.project.memory_tests import RECALL_GOLDEN, find_in_tests, read_questions
from pinecall_tui.views.calls.result import result_json
from pinecall_tui.views.memory.report import recall_lines


def add_to(sub_verbs: SubVerbs) -> None:
    parser = sub_verbs.add(
        "eval", "test whether memory recalls the right facts for each question", evaluate
    )
    parser.add_argument(
        "golden",
        nargs="?",
        type=Path,
        metavar="GOLDEN",
        help=f"a file of questions (default: {RECALL_GOLDEN})",
    )
    parser.add_argument(
        "--k",
        type=within(int, 1, 1000),
        metavar="N",
        help="how many facts to recall for each question",
    )
    parser.add_argument("--file", type=Path, metavar="FILE", help="the agent's class file")


def evaluate(args: argparse.Namespace, session: Session) -> int:
    project, named = project_of(args.file, args.agent)
    path = args.golden or find_in_tests(project, project_agent(project, named), RECALL_GOLDEN)
    questions = read_questions(path)
    output.progress(f"Asking {count(len(questions), 'question')}")
    score = score_recall(session, questions, args.k)
    verdict = recall_verdict(score, questions)
    output.answer(
        args, {**score, **result_json(verdict)}, lambda: recall_lines(score, questions, verdict)
    )
    if easy := sum(len(question["holds"]) <= score["k"] for question in questions):
        output.note(
            f"The ranking is not tested by {count(easy, 'question')} with no more facts than "
            f"the {score['k']} recalled. Add facts, or lower --k."
        )
    return exit_code([verdict.outcome])
