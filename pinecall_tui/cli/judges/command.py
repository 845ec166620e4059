"""`judges`: its sub-verbs and their flags."""

import argparse

from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.judges import read, write
from pinecall_tui.cli.parsing import SubVerbs, within
from pinecall_tui.models.judges import MOST_TRIED

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    every = verbs.add("list", "list the judges", read.list_judges, works_offline=True)
    show = verbs.add("show", "show one, with its question", read.show, works_offline=True)
    add = verbs.add("add", "write a judge; replacing one asks first", write.add)
    on = verbs.add("on", "switch on one of the library's", write.switch)
    off = verbs.add("off", "switch off one of the library's", write.switch)
    trial = verbs.add("try", "ask one, saved or not, of past calls (paid)", write.try_judge)
    remove = verbs.add("rm", "delete one of your own; asks first", write.remove)
    agreement = verbs.add(
        "agreement", "how far each agrees with people", read.agreement, works_offline=True
    )
    for one in (show, add, on, off, trial, remove):
        one.add_argument("name", metavar="NAME", help="a judge's name, such as says-goodbye")
    for one in (every, show, add, on, off, remove, agreement):
        one.add_argument("--org", action="store_true", help="for every agent of the org")
    for one in (add, trial):
        _add_fields(one)
    which = trial.add_mutually_exclusive_group().add_argument
    which("--last", type=within(int, 1, MOST_TRIED), metavar="N", help="the newest calls (10)")
    which("--calls", metavar="A,B", help="these calls")


def _add_fields(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="?", metavar="QUESTION", help="what it asks of a call")
    add("--asks", metavar="TEXT", help="the question, as a flag")
    add("--answer", metavar="KIND", help="verdict (the default), score or choice:A,B")
    add("--when", metavar="WHEN", help="always (the default), simulations or trigger:TEXT")
    add("--reads", metavar="A,B", help="beside the call: prompt, evidence, facts")
