"""`personas`: its sub-verbs and their flags."""

import argparse

from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.parsing import SubVerbs
from pinecall_tui.cli.personas import read, write
from pinecall_tui.models.personas import MOST_GENERATED

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    verbs.add("list", "list the personas", read.list_personas, works_offline=True)
    show = verbs.add("show", "show a persona and its simulations", read.show, works_offline=True)
    add = verbs.add("add", "add a persona", write.add)
    edit = verbs.add("edit", "change a persona's fields", write.edit)
    remove = verbs.add("rm", "delete a persona that you added; asks first", write.remove)
    on = verbs.add("on", "switch on a persona from the library", write.switch)
    off = verbs.add("off", "switch off a persona from the library", write.switch)
    for sub_verb in (show, add, edit, remove, on, off):
        sub_verb.add_argument(
            "name", metavar="NAME", help="a persona's name, such as price-checker"
        )
    for sub_verb in (add, edit):
        _add_fields(sub_verb)
    add.add_argument("--force", action="store_true", help="replace a persona of that name")
    edit.add_argument("--rename", metavar="NAME", help="its new name")
    _add_generating(verbs)


def _add_fields(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the caller (an empty value clears a field)").add_argument
    add("--goal", metavar="TEXT", help="what they want")
    add("--style", metavar="TEXT", help="how they talk")
    add("--about", metavar="TEXT", help="who they are, in a line")
    add(
        "--hangs-up-when",
        metavar="TEXT",
        help='when they hang up, such as "you are quoted a price"',
    )
    add(
        "--fact",
        action="append",
        metavar="NAME=VALUE",
        help="a fact that they know; may be repeated; NAME= removes it",
    )
    add(
        "--expect",
        action="append",
        metavar="TEXT",
        help="what they expect of the agent; may be repeated; replaces the old list",
    )
    add(
        "--tag",
        action="append",
        metavar="WORD",
        help="a tag; may be repeated; replaces the old list",
    )
    add("--llm", metavar="MODEL", help="the model that plays them")

    add = parser.add_argument_group("spoken calls").add_argument
    add("--tts", metavar="VENDOR", help="their text-to-speech vendor")
    add("--voice", metavar="ID", help="one of that vendor's voices")
    add(
        "--interrupts",
        type=_number,
        metavar="SHARE",
        help="the share of answers that they interrupt, 0 to 1",
    )
    add(
        "--backchannels",
        type=_number,
        metavar="SHARE",
        help="the share of answers during which they say 'mm-hm', 0 to 1",
    )
    add("--pause", type=_number, metavar="SECONDS", help="their pause before each line, 0 to 10")
    add("--speed", type=_number, metavar="TIMES", help="how fast they speak, 0.5 to 2")
    add(
        "--background-noise",
        type=_number,
        metavar="DB",
        help="add noise under their voice, at this level in dB",
    )
    add("--ambience", metavar="NAME", help="the kind of noise: television, cafe, office or street")
    add(
        "--packet-loss",
        type=_number,
        metavar="PERCENT",
        help="drop this share of their audio packets, 0 to 50",
    )


def _number(word: str) -> float:
    if not word.replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError(f"{word!r} is not a number of 0 or more")
    return float(word)


def _add_generating(verbs: SubVerbs) -> None:
    add = verbs.add(
        "generate", "have a model write personas (costs one eval each)", write.generate
    ).add_argument
    counts = range(1, MOST_GENERATED + 1)
    add(
        "n",
        nargs="?",
        type=int,
        choices=counts,
        default=3,
        metavar="N",
        help="how many to write (default: 3)",
    )
    add("--about", metavar="TEXT", help="what they call about")
    add("--from-call", metavar="CALL", help="base them on the caller of this call")
    add("--template", metavar="NAME", help="base them on this persona from the library")
    add("--save", action="store_true", help="save them as well as printing them")
