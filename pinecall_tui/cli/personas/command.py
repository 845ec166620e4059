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
    show = verbs.add("show", "show one, with its runs", read.show, works_offline=True)
    add = verbs.add("add", "write a new persona", write.add)
    edit = verbs.add("edit", "change some of its fields", write.edit)
    remove = verbs.add("rm", "delete one of the agent's own; asks first", write.remove)
    on = verbs.add("on", "switch on one of the library's", write.switch)
    off = verbs.add("off", "switch off one of the library's", write.switch)
    for one in (show, add, edit, remove, on, off):
        one.add_argument("name", metavar="NAME", help="a persona's name, such as price-checker")
    for one in (add, edit):
        _add_fields(one)
    add.add_argument("--force", action="store_true", help="replace a persona of that name")
    edit.add_argument("--rename", metavar="NAME", help="its new name")
    _add_generating(verbs)


def _add_fields(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the caller (an empty value takes a field out)").add_argument
    add("--goal", metavar="TEXT", help="what they want")
    add("--style", metavar="TEXT", help="how they talk")
    add("--about", metavar="TEXT", help="who they are, in a line")
    add("--hangs-up-when", metavar="TEXT", help='such as "you are quoted a price"')
    add("--fact", action="append", metavar="NAME=VALUE", help="repeatable; NAME= takes one out")
    add("--expect", action="append", metavar="TEXT", help="of the agent; repeatable, replaces all")
    add("--tag", action="append", metavar="WORD", help="repeatable, replaces all")
    add("--llm", metavar="MODEL", help="the model that plays them")

    add = parser.add_argument_group("on a spoken line").add_argument
    add("--tts", metavar="VENDOR", help="who makes their voice")
    add("--voice", metavar="ID", help="which voice")
    add("--interrupts", type=_number, metavar="SHARE", help="of answers talked over, 0 to 1")
    add("--backchannels", type=_number, metavar="SHARE", help="of answers murmured into, 0 to 1")
    add("--pause", type=_number, metavar="SECONDS", help="before each line, 0 to 10")
    add("--speed", type=_number, metavar="TIMES", help="0.5 to 2")
    add("--background-noise", type=_number, metavar="DB", help="under their voice")
    add("--ambience", metavar="NAME", help="television, cafe, office or street")
    add("--packet-loss", type=_number, metavar="PERCENT", help="0 to 50")


def _number(word: str) -> float:
    if not word.replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError(f"{word!r} is not a number of 0 or more")
    return float(word)


def _add_generating(verbs: SubVerbs) -> None:
    add = verbs.add(
        "generate", "have a model write some (one eval each)", write.generate
    ).add_argument
    counts = range(1, MOST_GENERATED + 1)
    add("n", nargs="?", type=int, choices=counts, default=3, metavar="N", help="how many (3)")
    add("--about", metavar="TEXT", help="what they call about")
    add("--from-call", metavar="CALL", help="like the caller of this call")
    add("--template", metavar="NAME", help="like this persona of the library's")
    add("--save", action="store_true", help="keep them all")
