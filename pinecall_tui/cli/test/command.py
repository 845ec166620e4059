"""`test`: its flags, and which of listing, playing once and watching they ask for."""

import argparse
from pathlib import Path

from pinecall_tui.cli import output
from pinecall_tui.cli.min_held import add_min_held_flag
from pinecall_tui.cli.parsing import add_noise_flags, load, within
from pinecall_tui.core.errors import Problem, Problems
from pinecall_tui.models.runs.repeats import MOST_REPEATS

_JOBS, _MOST_JOBS = 4, 32


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "what to play (default: the golden files and the nightly, and no spec)"
    ).add_argument
    add("paths", nargs="*", metavar="PATH", help="a golden, a spec, or a folder of either")
    add("--files", action="store_true", help="play the project's golden files")
    add("--dataset", action="store_true", help="play the nightly: the approved cases")
    add(
        "--case",
        action="append",
        default=[],
        metavar="CASE",
        help="play this case, whatever its status",
    )
    add(
        "--grep",
        default="",
        metavar="TEXT",
        help="only tests with this text in a name, or in a spec's path or description",
    )
    add("--list", action="store_true", help="list the tests with their checks and last results")

    add = parser.add_argument_group("how to play").add_argument
    add(
        "--models",
        "--model",
        action="append",
        default=[],
        metavar="A,B",
        help="the models: haiku, sonnet, opus or provider/model (default: the agent's own)",
    )
    add(
        "--version",
        type=within(int, 1, 2**31 - 1),
        metavar="N",
        help="play on this version of the settings",
    )
    add(
        "--repeat",
        type=within(int, 1, MOST_REPEATS),
        default=1,
        metavar="N",
        help="play each test N times",
    )
    add_min_held_flag(add, "the share of a test's plays that must hold")
    add(
        "--jobs",
        type=within(int, 1, _MOST_JOBS),
        default=_JOBS,
        metavar="N",
        help=f"how many agents' suites, or specs, play at once (default: {_JOBS})",
    )
    add("--watch", action="store_true", help="play again when code or a test is saved")
    add(
        "--wait", action="store_true", help="if the agent has a run in progress, wait for it to end"
    )

    add = parser.add_argument_group("specs").add_argument
    add(
        "--judge",
        metavar="PROVIDER/MODEL",
        help="the model that plays the caller and judges (default: the spec's own)",
    )
    add(
        "--judge-timeout",
        type=within(int, 1, 24 * 3600),
        metavar="SECONDS",
        help="how long the judge may take over an answer (default: the spec's own, or 120)",
    )
    add("--in-writing", action="store_true", help="play `mode: voice` specs as written calls")
    add("--verbose", action="store_true", help="print every conversation in full")

    add = parser.add_argument_group(
        "which process answers (default: start the project's agent)"
    ).add_argument
    add("--file", type=Path, metavar="FILE", help="the agent's class file")
    add("--attach", action="store_true", help="use the process that already runs the agent")
    add("--team", action="store_true", help="use the team's process and settings, as CI does")
    add("--inspect", action="store_const", const="--inspect", help="open Node's debugger")
    add(
        "--inspect-brk",
        action="store_const",
        const="--inspect-brk",
        dest="inspect",
        help="open Node's debugger, and pause at the start",
    )

    add = parser.add_argument_group("spoken calls").add_argument
    add("--voice", action="store_true", help="play the golden files as spoken calls")
    add_noise_flags(add)

    add = parser.add_argument_group("reports").add_argument
    add("--junit", type=Path, metavar="FILE", help="write a JUnit XML report, for CI")
    add("--markdown", type=Path, metavar="FILE", help="write a Markdown report, for a pull request")


def run(args: argparse.Namespace) -> int:
    if args.junit and args.markdown and args.junit.resolve() == args.markdown.resolve():
        raise Problem(f"--junit and --markdown both name {args.junit}. Give each its own file.")
    try:
        if args.list:
            return int(load("test.listing").list_suites(args))
        return int(load("test.rounds").play_rounds(args))
    except Problems as bad:
        for sentence in bad.sentences:
            output.print_problem(sentence)
        return 2
