"""`eval`: a finished call, through the gateway's code checks."""

import argparse
from pathlib import Path

from pinecall_tui.actions.calls import find
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.project.policy import read_policy
from pinecall_tui.views.calls.result import with_result
from pinecall_tui.views.calls.rows import check_lines


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("call", metavar="CALL", help="a call's id, from either environment")
    parser.add_argument(
        "--policy",
        type=Path,
        metavar="FILE",
        help="a JSON file of banned words and latency budgets",
    )


def run(args: argparse.Namespace) -> int:
    policy = read_policy(args.policy) if args.policy else {}
    with open_session(args) as session:
        checks = find.check_call(session, args.call, policy)
    output.answer(args, with_result(checks.reply, checks.verdict), lambda: check_lines(checks))
    return exit_code([checks.verdict.outcome])
