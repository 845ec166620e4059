"""`test`: its flags, and which of listing, playing once and watching they ask for."""

import argparse
from pathlib import Path

from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import add_noise_flags, within

_MOST_REPEATS = 100
_JOBS, _MOST_JOBS = 4, 32


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "what to play (default: the golden files and the nightly, and no spec)"
    ).add_argument
    add("paths", nargs="*", metavar="PATH", help="a golden, a spec, or a folder of either")
    add("--files", action="store_true", help="the project's goldens")
    add("--dataset", action="store_true", help="the nightly: the approved cases")
    add("--case", action="append", default=[], metavar="CASE", help="a case, of any status")
    add(
        "--grep",
        default="",
        metavar="TEXT",
        help="only names, or specs' paths and descriptions, with this",
    )
    add("--list", action="store_true", help="check the files and name them; play nothing")

    add = parser.add_argument_group("how").add_argument
    add(
        "--models",
        "--model",
        action="append",
        default=[],
        metavar="A,B",
        help="haiku, sonnet, opus or provider/model (default: the agent's own)",
    )
    add("--version", type=within(int, 1, 2**31 - 1), metavar="N", help="of the settings")
    add("--repeat", type=within(int, 1, _MOST_REPEATS), default=1, metavar="N", help="plays each")
    add("--watch", action="store_true", help="play again when code or a test is saved")
    add("--wait", action="store_true", help="queue behind a run that is going")

    add = parser.add_argument_group("specs").add_argument
    add("--judge", metavar="PROVIDER/MODEL", help="who plays and judges (default: the spec's own)")
    add(
        "--jobs",
        type=within(int, 1, _MOST_JOBS),
        default=_JOBS,
        metavar="N",
        help=f"calls at once (default: {_JOBS})",
    )
    add("--verbose", action="store_true", help="every conversation in full")

    add = parser.add_argument_group("on whose process (default: the project's agent)").add_argument
    add("--file", type=Path, metavar="FILE", help="the agent's class file")
    add("--attach", action="store_true", help="the one that holds the agent already")
    add("--team", action="store_true", help="the team's, with its settings, as CI would")
    add("--inspect", action="store_const", const="--inspect", help="open Node's debugger")
    add(
        "--inspect-brk",
        action="store_const",
        const="--inspect-brk",
        dest="inspect",
        help="the same, paused at the start",
    )

    add = parser.add_argument_group("out loud").add_argument
    add("--voice", action="store_true", help="play the files on a spoken line")
    add_noise_flags(add)

    add = parser.add_argument_group("reports").add_argument
    add("--junit", type=Path, metavar="FILE", help="JUnit XML, for CI")
    add("--markdown", type=Path, metavar="FILE", help="Markdown, for a pull request")


def run(args: argparse.Namespace) -> int:
    from pinecall_tui.actions.runs.select import BadFiles

    try:
        return _list_or_play(args)
    except BadFiles as bad:
        for sentence in bad.sentences:
            output.print_problem(sentence)
        return 2


def _list_or_play(args: argparse.Namespace) -> int:
    if args.list:
        from pinecall_tui.cli.test.listing import list_suites

        return list_suites(args)
    from pinecall_tui.cli.test.rounds import play_rounds

    return play_rounds(args)
