"""The verbs, and the parser that is built from them."""

import importlib
from typing import NamedTuple

from pinecall_tui import __version__
from pinecall_tui.cli.parsing import PROGRAM, Parser, describe_shared_flags


class Verb(NamedTuple):
    # Also a module of this package, with `configure(parser)` and `run(args) -> int`.
    name: str
    help: str


VERBS = (
    Verb("cases", "list, search, decide and pull the calls that a judge broke"),
    Verb("prove", "show that a fix works, and that it breaks nothing else"),
    Verb("test", "play goldens, the nightly or specs against an agent"),
    Verb("simulate", "put a simulated caller on the line, and follow the call"),
    Verb("play", "play a spoken call's recording, or save it"),
    Verb("agent", "read, change, compare and push an agent's settings"),
    Verb("runs", "list and show runs, and see what changed between two"),
    Verb("drift", "show how each judge's held rate moved; short for `runs drift`"),
    Verb("personas", "list, write and generate the callers that a model plays"),
    Verb("remember", "test what memory keeps of calls that are written down"),
    Verb("monitors", "list, add and remove the lines that a figure may not cross"),
    Verb("judges", "list, write and try the questions that calls are judged on"),
    Verb("calls", "list, read and follow calls, and judge one again"),
    Verb("eval", "put a finished call through the code checks"),
    Verb("memory", "read and erase what is remembered of a contact, and test recall"),
    Verb("sync", "send waiting decisions, and bring the cache up to date"),
    Verb("mcp", "serve cases to a coding assistant, over stdio"),
    Verb("login", "sign in to a gateway through the browser"),
    Verb("doctor", "check the address, key, role and cache, and name each fix"),
    Verb("completion", "print the script that completes commands in a shell"),
    Verb("demo", "try everything on a local gateway, with no account and no key"),
)


def build_parser(*asked: str) -> Parser:
    """With those verbs and their flags. If it names none, all are listed and none is imported."""
    parser = Parser(
        prog=PROGRAM,
        description="A terminal harness for agents built on Pinecall. Alone, it opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    parser.add_argument("--case", metavar="CASE", dest="open_on", help="open the app on this case")
    describe_shared_flags(parser)
    verbs = parser.add_subparsers(dest="verb", title="verbs", metavar="VERB")
    for verb in [one for one in VERBS if one.name in asked] or VERBS:
        own = verbs.add_parser(verb.name, help=verb.help, description=verb.help)
        if verb.name in asked:
            module = importlib.import_module(f"pinecall_tui.cli.{verb.name}")
            module.configure(own)
            describe_shared_flags(own)
            own.set_defaults(run=module.run)
    return parser
