"""The completion script for a shell, generated from the parser."""

import argparse
import re
from collections.abc import Iterator
from typing import Any

import shtab

from pinecall_tui.cli.parsing import PROGRAM, Parser

# An argument is completed according to its metavar.
_FILES = ("FILE", "PATH", "GOLDEN")
_CACHED = {
    "SLUG": ("agents",),
    "CASE": ("cases",),
    "GROUP": ("groups",),
    "CASE|GROUP": ("cases", "groups"),
}


def script_for(root: Parser, shell: str) -> str:
    for parser in _parsers_in(root):
        _add_default_sub_verbs_flags(parser)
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


def _add_default_sub_verbs_flags(parser: argparse.ArgumentParser) -> None:
    """`cases --status` is `cases list --status`."""
    if isinstance(parser, Parser) and (verbs := parser.sub_verbs):
        for flag, action in verbs.parsers[verbs.default]._option_string_actions.items():
            if flag not in parser._option_string_actions:
                parser._add_action(action)


def _completer_of(action: argparse.Action) -> dict[str, Any] | None:
    metavar = str(action.metavar or action.dest.upper())
    if metavar in _CACHED:
        return _names_completer(_CACHED[metavar])
    if metavar == "FOLDER":
        return shtab.DIRECTORY
    return shtab.FILE if metavar in _FILES else None


def _names_completer(kinds: tuple[str, ...]) -> dict[str, Any]:
    command = f"{PROGRAM} completion --names {' '.join(kinds)}"
    completer: dict[str, Any] = shtab.cmd(command)
    # Otherwise fish would wait for the names while a flag is being typed.
    completer["fish"] = f"(string match -q -- '-*' (commandline -ct); or {command})"
    # shtab's own form would have zsh run the command once, as it loads the script.
    completer["zsh"] = function = f"_pinecall_tui_{'_'.join(kinds)}"
    completer["preamble"]["zsh"] = f"{function}() {{ compadd -- $({command}) }}"
    return completer
