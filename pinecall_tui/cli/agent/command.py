"""`agent`: its sub-verbs and their flags."""

import argparse
from pathlib import Path

from pinecall_tui.cli.agent import processes, read, write
from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.parsing import SubVerbs
from pinecall_tui.models.settings.knobs import FIELDS, KNOBS, name_of
from pinecall_tui.models.settings.versions import PRODUCTION, TEAM

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="show")
    verbs.add(
        "show",
        "show your settings, the team's and production's side by side",
        read.show,
        works_offline=True,
    )
    writing = [_add_set(verbs), _add_knowledge(verbs), _add_clear(verbs), _add_push(verbs)]
    reading = [
        verbs.add("pull", "print a corner's settings as JSON", read.pull, works_offline=True),
        verbs.add("history", "list a corner's versions", read.history, works_offline=True),
        _add_diff(verbs),
    ]
    rollback = verbs.add(
        "rollback", "restore an old version, by saving it as a new one", write.rollback
    )
    rollback.add_argument("version", metavar="VERSION", help="a number from `agent history`")
    for sub_verb in (*writing, *reading, rollback):
        sub_verb.add_argument(
            "--team", action="store_true", help="use the team's corner, not yours"
        )
    for sub_verb in (*writing, rollback):
        sub_verb.add_argument(
            "--note", metavar="TEXT", default="", help="the reason, shown in the history"
        )
    verbs.add("list", "list the processes that run the org's agents", processes.list_all)
    stop = verbs.add("stop", "stop a process; asks first unless it is yours", processes.stop)
    stop.add_argument("app", metavar="APP", help="an id from `agent list`")


def _add_set(verbs: SubVerbs) -> argparse.ArgumentParser:
    parser = verbs.add("set", "change the knobs that you name, and keep the rest", write.set_knobs)
    for field in FIELDS:
        parser.add_argument(
            f"--{field.flag}",
            dest=field.flag,
            action="append",
            metavar=field.takes,
            help=field.purpose + "; may be repeated" * field.repeats,
        )
    return parser


def _add_knowledge(verbs: SubVerbs) -> argparse.ArgumentParser:
    words = "print what the agent knows, or edit it"
    parser = verbs.add("knowledge", words, write.knowledge, works_offline=True)
    parser.add_argument("edit", nargs="?", choices=["edit"], help="open it in $VISUAL or $EDITOR")
    parser.add_argument("--discard", action="store_true", help="drop an unsaved draft first")
    return parser


def _add_clear(verbs: SubVerbs) -> argparse.ArgumentParser:
    parser = verbs.add("clear", "unset knobs in a corner", write.clear)
    names = [name_of(knob) for knob in KNOBS]
    parser.add_argument(
        "knobs",
        nargs="*",
        metavar="KNOB",
        help=f"a knob to unset (--KNOB works too): {', '.join(names)}",
    )
    parser.add_argument("--all", action="store_true", help="unset every knob")
    for name in names:
        parser.add_argument(
            f"--{name}", dest="flagged", action="append_const", const=name, help=argparse.SUPPRESS
        )
    return parser


def _add_push(verbs: SubVerbs) -> argparse.ArgumentParser:
    parser = verbs.add(
        "push", "copy the knobs of a file, or of your corner, into a corner", write.push
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="JSON in the form that `agent pull` prints",
    )
    parser.add_argument(
        "--replace", action="store_true", help="also unset the corner's other knobs"
    )
    return parser


def _add_diff(verbs: SubVerbs) -> argparse.ArgumentParser:
    parser = verbs.add("diff", "compare two corners or versions", read.diff, works_offline=True)
    for name in ("old", "new"):
        parser.add_argument(
            name,
            nargs="?",
            metavar=name.upper(),
            help="a corner or a version, such as team, 3 or team:3",
        )
    parser.add_argument(
        "--against",
        choices=[TEAM, PRODUCTION],
        help="the corner to compare with (default: production)",
    )
    return parser
