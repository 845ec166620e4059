"""The command line: finds the verb, loads only that one, and turns its ending into an exit code."""

import argparse
import gc
import os
import signal
import sys
import threading

from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import PROGRAM, load, take_shared_flags
from pinecall_tui.cli.verbs import VERBS, build_parser
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import suggestion

_COLLECT_EVERY = 50_000


def _dispatch(argv: list[str]) -> int:
    shared, rest = take_shared_flags(argv)
    if not rest:
        return _launch(argparse.Namespace(open_on=None, **vars(shared)))
    names = [verb.name for verb in VERBS]
    if not rest[0].startswith("-") and rest[0] not in names:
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
    args.case = args.open_on
    exit_code: int | None = load("launch").launch(args)
    return _dispatch(["demo"]) if exit_code is None else exit_code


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
        # Python's own exit code would be 1, which a script reads as "measured, and broken".
        load("crash").report(error)
        return 2


def _report_thread(thrown: threading.ExceptHookArgs) -> None:
    """Python would print the error's message, which may contain a caller's words."""
    if isinstance(thrown.exc_value, Exception):
        load("crash").report(thrown.exc_value)


def run() -> None:
    threading.excepthook = _report_thread
    # Starting up makes many objects and little garbage: collecting at every 700 only delays it.
    gc.set_threshold(_COLLECT_EVERY)
    # A cancelled job ends as Ctrl+C does: calls are hung up, and processes stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    output.prepare_streams()
    code = main(sys.argv[1:])
    gc.freeze()  # or Python looks through every object once more as it leaves
    sys.exit(code)
