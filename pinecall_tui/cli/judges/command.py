"""`judges`: its sub-verbs and their flags."""

import argparse

from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.judges import labels, read, write
from pinecall_tui.cli.parsing import SubVerbs, within
from pinecall_tui.models.judges.judge import MOST_TRIED

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    every = verbs.add("list", "list the judges", read.list_judges, works_offline=True)
    show = verbs.add("show", "show a judge and its question", read.show, works_offline=True)
    add = verbs.add("add", "add a judge; asks before replacing one", write.add)
    on = verbs.add("on", "switch on a judge from the library", write.switch)
    off = verbs.add("off", "switch off a judge from the library", write.switch)
    trial = verbs.add(
        "try", "try a saved or a new judge on past calls (costs evals)", write.try_judge
    )
    remove = verbs.add("rm", "delete a judge that you added; asks first", write.remove)
    agreement = verbs.add(
        "agreement",
        "show how often each judge agrees with people's labels",
        read.agreement,
        works_offline=True,
    )
    label = verbs.add(
        "label", "say what a judge should have answered on a call; cannot be undone", labels.label
    )
    for sub_verb in (show, add, on, off, trial, remove, label):
        sub_verb.add_argument("name", metavar="NAME", help="a judge's name, such as says-goodbye")
    label.add_argument("call", metavar="CALL", help="the id of a call that has ended")
    label.add_argument("verdict", choices=("held", "broken"), help="the right answer")
    agreement.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="show this judge's confusion matrix, kappa and disagreements with your labels",
    )
    for sub_verb in (every, show, add, on, off, remove, agreement):
        sub_verb.add_argument("--org", action="store_true", help="for every agent of the org")
    for sub_verb in (add, trial):
        _add_fields(sub_verb)
    which = trial.add_mutually_exclusive_group().add_argument
    which(
        "--last",
        type=within(int, 1, MOST_TRIED),
        metavar="N",
        help="try it on the newest N calls (default: 10)",
    )
    which("--calls", metavar="A,B", help="try it on the calls with these ids")
    which("--labelled", action="store_true", help="try it on the calls that you labelled")


def _add_fields(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "question",
        nargs="?",
        metavar="QUESTION",
        help="the question that the judge answers about a call",
    )
    add("--asks", metavar="TEXT", help="the same as QUESTION")
    add(
        "--answer",
        metavar="KIND",
        help="the kind of answer: verdict (the default), score or choice:A,B",
    )
    add(
        "--when",
        metavar="WHEN",
        help="when it runs: always (the default), simulations or trigger:TEXT",
    )
    add("--reads", metavar="A,B", help="what it reads besides the call: prompt, evidence, facts")
