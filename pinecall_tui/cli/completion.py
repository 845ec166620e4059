"""`completion`: the script for a shell, and the cached names that it offers at a tab."""

import argparse
import re
from collections.abc import Callable
from contextlib import closing, suppress

from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import load
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import find_credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.store import inbox
from pinecall_tui.store.files import Store

SHELLS = ("bash", "zsh", "fish")
NAME_KINDS = ("agents", "cases", "groups")
# A case is named from a caller's words, and a shell expands what it is offered.
_PLAIN_WORD = re.compile(r"\w[\w.-]*")


def configure(parser: argparse.ArgumentParser) -> None:
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument(
        "shell", nargs="?", choices=SHELLS, help="the shell to print the script for"
    )
    wanted.add_argument(
        "--names",
        nargs="+",
        choices=NAME_KINDS,
        help="print the cached names of these kinds; the script runs this when you press Tab",
    )


def run(args: argparse.Namespace) -> int:
    if args.names:
        names = [name for name in _cached_names(args.names) if _PLAIN_WORD.fullmatch(name)]
        text = "".join(f"{name}\n" for name in names)
        return output.answer_text(args, {"names": names}, text)
    script = load("completion_script").script_for(args.build_full_parser(), args.shell)
    return output.answer_text(args, {"shell": args.shell, "script": script}, script)


def _cached_names(kinds: list[str]) -> list[str]:
    """Never the network, and never an error: it would land in the middle of a command line."""
    readers: dict[str, Callable[[Store], list[str]]] = {
        "agents": inbox.known_agents,
        "cases": inbox.case_names,
        "groups": lambda store: [group.id for group in inbox.all_groups(store)],
    }
    with (
        suppress(Problem),
        closing(Session(find_credentials(), Config(), SANDBOX, None)) as session,
    ):
        if session.known_identity and not session.credentials.wanted_org:
            return [name for kind in kinds for name in readers[kind](session.store)]
    return []
