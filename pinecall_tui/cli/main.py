"""The command line: finds the verb, loads only that one, and turns its ending into an exit code."""

import argparse
import gc
import os
import re
import signal
import sys
import threading

from pinecall_tui.cli import output, streams
from pinecall_tui.cli.parsing import PROGRAM, load, take_shared_flags
from pinecall_tui.cli.verbs import VERBS, build_parser, has_verdict
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import suggestion

_COLLECT_EVERY = 50_000
# How Python hands over the bytes of an argument that it could not decode.
_UNDECODED = re.compile("[\udc80-\udcff]")


def _dispatch(argv: list[str]) -> int:
    if "test" in argv and not {"-h", "--help"} & set(argv):
        load("test.reports").replace_earlier_reports(argv)
    shared, rest = take_shared_flags(argv)
    if not rest:
        return _launch(argparse.Namespace(open_on=None, **vars(shared)))
    names = [verb.name for verb in VERBS]
    if not rest[0].startswith("-") and rest[0] not in names:
        hint = suggestion(rest[0], names)
        raise Problem(f"{rest[0]} is not a verb.{hint} See `{PROGRAM} --help`.")
    try:
        args = build_parser(*rest[:1]).parse_args(rest, shared)
    except SystemExit:  # after --help or --version
        return _after_output(0)
    if args.verb is None:
        return _launch(args)
    if args.open_on is not None:
        raise Problem("--case before a verb opens the app on a case. Drop it, or drop the verb.")
    _refuse_undecodable(args)
    code = int(args.run(args))
    return _after_output(code, is_verdict=has_verdict(args))


def _refuse_undecodable(args: argparse.Namespace) -> None:
    """Only a file's name may be other than UTF-8: nothing else could be sent or stored."""
    for value in vars(args).values():
        for word in value if isinstance(value, list) else [value]:
            if isinstance(word, str) and _UNDECODED.search(word) and not os.path.lexists(word):
                raise Problem(
                    f'The argument "{word}" is not UTF-8. Set the terminal to UTF-8, or save the '
                    "script as UTF-8."
                )


def _after_output(code: int, *, is_verdict: bool = False) -> int:
    """A verdict keeps its exit code when the output is lost. Any other success becomes 2."""
    sys.stdout.flush()
    if (why := streams.why_output_was_lost()) is None:
        return code
    output.print_problem(
        f"The command ran, but its output could not be written: {why}. Check where stdout goes."
    )
    return code if is_verdict else code or 2


def _launch(args: argparse.Namespace) -> int:
    if args.json:
        raise Problem(f"The app has no JSON form. Name a verb, as in `{PROGRAM} cases --json`.")
    _refuse_undecodable(args)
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
    # A cancelled job or a closed terminal ends as Ctrl+C does: calls and processes are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    # httpx would load its own command line, with click and pygments: megabytes that we never use.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    streams.guard_streams()
    code = main(sys.argv[1:])
    gc.freeze()  # or Python looks through every object once more as it leaves
    sys.exit(code)
