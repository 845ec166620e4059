"""`completion`: a script for the shell, made from the parser itself."""

import argparse
import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any

from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import PROGRAM, Parser
from pinecall_tui.core.errors import Problem

SHELLS = ("bash", "zsh", "fish")
# An argument is completed by what its usage calls it.
_FILES = ("FILE", "PATH", "GOLDEN")
_CACHED = {
    "SLUG": ("agents",),
    "CASE": ("cases",),
    "GROUP": ("groups",),
    "CASE|GROUP": ("cases", "groups"),
}
# A case is named from a caller's words, and a shell expands what it is offered.
_PLAIN_WORD = re.compile(r"\w[\w.-]*")


def configure(parser: argparse.ArgumentParser) -> None:
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("shell", nargs="?", choices=SHELLS, help="the shell to write for")
    wanted.add_argument(
        "--names",
        nargs="+",
        choices=list(dict.fromkeys(kind for kinds in _CACHED.values() for kind in kinds)),
        help="print these from the cache, as the script does at a tab",
    )


def run(args: argparse.Namespace) -> int:
    if args.names:
        names = [name for name in _cached_names(args.names) if _PLAIN_WORD.fullmatch(name)]
        text = "".join(f"{name}\n" for name in names)
        return output.answer_text(args, {"names": names}, text)
    script = _script_for(args.shell)
    return output.answer_text(args, {"shell": args.shell, "script": script}, script)


def _cached_names(kinds: list[str]) -> list[str]:
    """Never the network, and never an error: it would land in the middle of a command line."""
    from pinecall_tui.actions.session import Session
    from pinecall_tui.core.config import Config
    from pinecall_tui.core.credentials import find_credentials
    from pinecall_tui.models.identity import SANDBOX
    from pinecall_tui.store import inbox
    from pinecall_tui.store.files import Store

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


def _script_for(shell: str) -> str:
    import shtab

    from pinecall_tui.cli.verbs import VERBS, build_parser

    root = build_parser(*(verb.name for verb in VERBS))
    for parser in _parsers_in(root):
        _lend_default_flags(parser)
        for action in parser._actions:
            if completer := _completer_of(action):
                vars(action)["complete"] = completer
    script = shtab.complete(root, shell) + "\n"
    # As shtab writes an argument that repeats, zsh completes only the first of them.
    return re.sub(r'(?m)^  "\(\*\)::?', '  "*:', script) if shell == "zsh" else script


def _parsers_in(parser: argparse.ArgumentParser) -> Iterator[argparse.ArgumentParser]:
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from _parsers_in(child)


def _lend_default_flags(parser: argparse.ArgumentParser) -> None:
    """`cases --status` is `cases list --status`."""
    if isinstance(parser, Parser) and (verbs := parser.sub_verbs):
        for flag, action in verbs.parsers[verbs.default]._option_string_actions.items():
            if flag not in parser._option_string_actions:
                parser._add_action(action)


def _completer_of(action: argparse.Action) -> dict[str, Any] | None:
    import shtab

    called = str(action.metavar or action.dest.upper())
    if called in _CACHED:
        return _names_completer(_CACHED[called])
    if called == "FOLDER":
        return shtab.DIRECTORY
    return shtab.FILE if called in _FILES else None


def _names_completer(kinds: tuple[str, ...]) -> dict[str, Any]:
    import shtab

    command = f"{PROGRAM} completion --names {' '.join(kinds)}"
    completer: dict[str, Any] = shtab.cmd(command)
    # Otherwise fish would wait for the names while a flag is being typed.
    completer["fish"] = f"(string match -q -- '-*' (commandline -ct); or {command})"
    # shtab's own form would have zsh run the command once, as it loads the script.
    completer["zsh"] = function = f"_pinecall_tui_{'_'.join(kinds)}"
    completer["preamble"]["zsh"] = f"{function}() {{ compadd -- $({command}) }}"
    return completer
