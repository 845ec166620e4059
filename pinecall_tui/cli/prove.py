"""`prove` and its flags: was it reproduced, is it fixed, and did anything else break?"""

import argparse
from pathlib import Path

from pinecall_tui.cli.min_held import add_min_held_flag
from pinecall_tui.cli.parsing import load, within
from pinecall_tui.models.runs.repeats import MOST_PROOF_PLAYS, MOST_REPEATS

_HIGHEST_VERSION = 1_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("subject", metavar="CASE|GROUP", help="a case's name, or a group's id")
    add(
        "--base",
        metavar="REF",
        help="play before on this commit (default: the merge base with the default branch)",
    )
    add(
        "--before",
        type=within(int, 1, _HIGHEST_VERSION),
        metavar="VERSION",
        help="play before on this version of your settings (default: the team's settings)",
    )
    add(
        "--max-plays",
        type=within(int, 1, MOST_PROOF_PLAYS),
        metavar="N",
        help="play the cases at most N more times on each side (default: 30, or twice each)",
    )
    add_min_held_flag(add, "the share of the cases' plays after the fix that must hold")
    add(
        "--repeat",
        type=within(int, 1, MOST_REPEATS),
        default=1,
        metavar="N",
        help="play each of the other goldens N times",
    )
    add("--markdown", type=Path, metavar="FILE", help="write the result, for a pull request")
    add(
        "--approve",
        action="store_true",
        help="approve the cases that are proven; one that joined after the proof keeps waiting",
    )


def run(args: argparse.Namespace) -> int:
    return int(load("proving").run(args))
