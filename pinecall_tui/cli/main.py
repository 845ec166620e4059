"""The command line: finds the verb, loads only that one, and turns its ending into an exit code."""

import argparse
import importlib
import os
import signal
import sys
from typing import NamedTuple

from pinecall_tui import __version__
from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import Parser, describe_shared_flags, take_shared_flags
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import suggestion

PROGRAM = "pinecall-tui"


class Verb(NamedTuple):
    name: str
    help: str
    # A module of this package with `configure(parser)` and `run(args) -> int`.
    module: str


VERBS = (
    Verb("cases", "list, search, decide and pull the calls that a judge broke", "cases"),
    Verb("prove", "show that a fix works, and that it breaks nothing else", "prove"),
    Verb("test", "play goldens, the nightly or specs against an agent", "test"),
    Verb("simulate", "put a simulated caller on the line, and follow the call", "simulate"),
    Verb("play", "play a spoken call's recording, or save it", "play"),
    Verb("agent", "read, change, compare and push an agent's settings", "agent"),
    Verb("runs", "list and show runs, and see what changed between two", "runs"),
    Verb("drift", "show how each judge's held rate moved; short for `runs drift`", "drift"),
    Verb("personas", "list, write and generate the callers that a model plays", "personas"),
    Verb("remember", "test what memory keeps of calls that are written down", "remember"),
    Verb("monitors", "list, add and remove the lines that a figure may not cross", "monitors"),
    Verb("judges", "list, write and try the questions that calls are judged on", "judges"),
    Verb("calls", "list, read and follow calls, and judge one again", "calls"),
    Verb("eval", "put a finished call through the code checks", "eval"),
    Verb("memory", "read and erase what is remembered of a contact, and test recall", "memory"),
    Verb("sync", "send waiting decisions, and bring the cache up to date", "sync"),
    Verb("mcp", "serve cases to a coding assistant, over stdio", "mcp"),
    Verb("login", "sign in to a gateway through the browser", "login"),
    Verb("doctor", "check the address, key, role and cache, and name each fix", "doctor"),
    Verb("demo", "try everything on a local gateway, with no account and no key", "demo"),
)


def build_parser(*asked: str) -> Parser:
    """Every verb is listed, but only those asked for are imported and given their flags."""
    parser = Parser(
        prog=PROGRAM,
        description="A terminal harness for agents built on Pinecall. Alone, it opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    parser.add_argument("--case", metavar="NAME", dest="open_on", help="open the app on this case")
    describe_shared_flags(parser)
    verbs = parser.add_subparsers(dest="verb", title="verbs", metavar="VERB")
    for verb in VERBS:
        own = verbs.add_parser(verb.name, help=verb.help, description=verb.help)
        if verb.name in asked:
            module = importlib.import_module(f"pinecall_tui.cli.{verb.module}")
            module.configure(own)
            describe_shared_flags(own)
            own.set_defaults(run=module.run)
    return parser


def _dispatch(argv: list[str]) -> int:
    shared, rest = take_shared_flags(argv)
    names = [verb.name for verb in VERBS]
    if rest and not rest[0].startswith("-") and rest[0] not in names:
        hint = suggestion(rest[0], names)
        raise Problem(f"{rest[0]} is not a verb.{hint} See `{PROGRAM} --help`.")
    args = build_parser(*rest[:1]).parse_args(rest, shared)
    if args.verb is None:
        return _launch(args)
    if args.open_on is not None:
        raise Problem("--case before a verb opens the app on a case. Drop it, or drop the verb.")
    return int(args.run(args))


def _launch(args: argparse.Namespace) -> int:
    if args.json:
        raise Problem(f"The app has no JSON form. Name a verb, as in `{PROGRAM} cases --json`.")
    from pinecall_tui.cli.launch import launch

    args.case = args.open_on
    return launch(args)


def main(argv: list[str]) -> int:
    try:
        try:
            return _dispatch(argv)
        finally:
            output.end_progress()
            sys.stdout.flush()
    except Problem as problem:
        output.print_problem(str(problem))
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes again as it leaves, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from pinecall_tui.core.crash import crash_problem

        # Python's own exit code would be 1, which a script reads as "measured, and broken".
        output.print_problem(str(crash_problem(error)))
        return 2


def run() -> None:
    # A cancelled job ends as Ctrl+C does: calls are hung up, and processes stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main(sys.argv[1:]))
