"""`eval`: a finished call, through the gateway's code checks."""

import argparse
from pathlib import Path

from pinecall_tui.actions.calls import find
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.project.policy import read_policy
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
        call = find.find_ended_call(session, args.call)
        checked = find.check_call(session, call.id, call.env, policy)
    output.answer(args, checked, lambda: check_lines(checked))
    statuses = {verdict["status"] for verdict in checked["verdicts"]}
    if Outcome.BROKEN in statuses or not checked["passed"]:
        return 1
    return 0 if Outcome.HELD in statuses else 2
