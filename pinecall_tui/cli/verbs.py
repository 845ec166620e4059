"""The verbs, and the parser that is built from them."""

import argparse
from typing import NamedTuple

from pinecall_tui import __version__
from pinecall_tui.cli.parsing import PROGRAM, Parser, describe_shared_flags, load


class Verb(NamedTuple):
    name: str
    # Below this package. It has `configure(parser)` and `run(args) -> int`.
    module: str
    help: str


VERBS = (
    Verb("today", "today", "show what happened in production, and what needs you"),
    Verb("cases", "cases.command", "list, search, approve and dismiss calls that broke a judge"),
    Verb("prove", "prove", "show that a fix works, and that it breaks nothing else"),
    Verb("ship", "ship.command", "try a change on a share of real calls, then promote or stop it"),
    Verb("test", "test.command", "run goldens, the nightly or specs against an agent"),
    Verb("chat", "chat.command", "talk to an agent, step into a call, and save it as a golden"),
    Verb("simulate", "simulate.command", "have a simulated caller talk to an agent"),
    Verb("play", "play", "play a spoken call's recording, or save it"),
    Verb("agent", "agent.command", "read, change and push an agent's settings; list its processes"),
    Verb("runs", "runs", "list and show runs, and see what changed between two"),
    Verb("drift", "drift", "show how each judge's held rate changed; same as `runs drift`"),
    Verb("personas", "personas.command", "list, edit and generate simulated callers"),
    Verb("remember", "remember", "test which facts memory extracts from scripted calls"),
    Verb("monitors", "monitors", "alert when a metric crosses a threshold"),
    Verb("judges", "judges.command", "list, edit and try the judges that score calls"),
    Verb("calls", "calls", "list, read and follow calls, and judge one again"),
    Verb("eval", "eval", "check a finished call for banned words, latency and other fixed rules"),
    Verb(
        "memory",
        "memory.command",
        "show or erase a contact's memory, and test recall",
    ),
    Verb("docs", "docs", "test whether a knowledge base finds the right passages"),
    Verb("schema", "schema", "print the JSON Schema of a golden or a spec, for your editor"),
    Verb("sync", "sync", "send unsent decisions, and update the cache"),
    Verb("mcp", "mcp", "run an MCP server for a coding assistant, over stdio"),
    Verb("login", "login", "sign in to a gateway through the browser"),
    Verb("whoami", "whoami", "show the gateway, org and key in use, and what the key may do"),
    Verb("doctor", "doctor", "check the address, key, role and cache, and say how to fix them"),
    Verb("completion", "completion", "print the tab-completion script for a shell"),
    Verb("demo", "demo", "try everything on a local gateway, with no account and no key"),
)

# The commands whose exit code is their result, and which a script may run for that alone.
WITH_VERDICT = (
    *("test", "prove", "chat", "simulate", "drift", "eval", "remember", "doctor", "sync"),
    *("cases shrink", "ship status", "ship watch"),
    "docs eval",
    *("runs show", "runs diff", "runs drift", "calls judge", "judges try", "memory eval"),
)


def has_verdict(args: argparse.Namespace) -> bool:
    command = " ".join(filter(None, [args.verb, getattr(args, "sub_verb", None)]))
    return command in WITH_VERDICT and not getattr(args, "list", False)


def build_parser(*asked: str) -> Parser:
    """With those verbs and their flags. If it names none, all are listed and none is imported."""
    parser = Parser(
        prog=PROGRAM,
        description="A terminal harness for Pinecall agents. With no verb, it opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    parser.add_argument("--case", metavar="CASE", dest="open_on", help="open the app on this case")
    describe_shared_flags(parser)
    verbs = parser.add_subparsers(dest="verb", title="verbs", metavar="VERB")
    for verb in [verb for verb in VERBS if verb.name in asked] or VERBS:
        verb_parser = verbs.add_parser(verb.name, help=verb.help, description=verb.help)
        if verb.name in asked:
            module = load(verb.module)
            module.configure(verb_parser)
            describe_shared_flags(verb_parser)
            verb_parser.set_defaults(run=module.run, build_full_parser=build_full_parser)
    return parser


def build_full_parser() -> Parser:
    """With every verb and flag, for completion."""
    return build_parser(*(verb.name for verb in VERBS))
