"""`cases`: its sub-verbs and their flags."""

import argparse
from pathlib import Path

from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.parsing import SubVerbs, add_markdown_flag, later, within
from pinecall_tui.models.cases.case import APPROVED, PENDING, STATUSES
from pinecall_tui.models.cases.shrink_rule import DEFAULT_MAX_PLAYS, MOST_PLAYS

_SCREEN_NAMES = {"waiting": PENDING, "nightly": APPROVED}

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    _add_reading(verbs)
    _add_deciding(verbs)
    _add_groups(verbs)
    _add_files(verbs)
    _add_shrink(verbs)


def _add_reading(verbs: SubVerbs) -> None:
    listing = verbs.add(
        "list", "list the cases", later("cases.listing.list_cases"), works_offline=True
    )
    show = verbs.add("show", "show a case or a group", later("cases.show.show"), works_offline=True)
    show.add_argument("name", metavar="CASE|GROUP", help="a case's name, or a group's id")
    add_markdown_flag(show.add_argument)
    search = verbs.add(
        "search", "find cases by their words", later("cases.listing.search"), works_offline=True
    )
    search.add_argument(
        "words",
        nargs="+",
        metavar="WORD",
        help="the start of a word, or a filter such as judge:consent, since:7d or version:3",
    )
    for parser in (listing, search):
        parser.add_argument(
            "--status",
            type=lambda word: _SCREEN_NAMES.get(word, word),
            choices=STATUSES,
            help="only the cases with this status",
        )


def _add_deciding(verbs: SubVerbs) -> None:
    approve = verbs.add(
        "approve", "add a case or a group to the nightly", later("cases.decide.approve")
    )
    dismiss = verbs.add("dismiss", "dismiss a case or a group", later("cases.decide.dismiss"))
    for parser in (approve, dismiss):
        parser.add_argument("name", metavar="CASE|GROUP", help="a case's name, or a group's id")
    dismiss.add_argument(
        "--judge-was-wrong",
        metavar="JUDGE",
        action="append",
        default=[],
        help="label this judge as wrong, for its calibration; may be repeated",
    )
    dismiss.add_argument("--note", metavar="TEXT", help="why the judge was wrong")
    _name_a_case(
        verbs.add("reopen", "move a decided case back to waiting", later("cases.decide.reopen"))
    )


def _add_groups(verbs: SubVerbs) -> None:
    verbs.add("groups", "list the groups", later("cases.groups.list_groups"), works_offline=True)
    propose = verbs.add(
        "propose",
        "diagnose a group: a model finds its cause and proposes a fix (costs one eval)",
        later("cases.groups.propose"),
    )
    apply = verbs.add(
        "apply",
        "write the setting that `propose` suggested to your sandbox corner",
        later("cases.groups.apply"),
    )
    knowledge = apply.add_mutually_exclusive_group()
    knowledge.add_argument("--append", action="store_true", help="add to the knowledge")
    knowledge.add_argument("--replace", action="store_true", help="drop the earlier knowledge")
    persona = verbs.add(
        "persona",
        "make a persona from a group's callers (costs one eval)",
        later("cases.groups.persona"),
    )
    brief = verbs.add(
        "brief",
        "print a group's cause and evidence as a prompt for a coding assistant",
        later("cases.groups.brief"),
        works_offline=True,
    )
    for parser in (propose, apply, persona, brief):
        parser.add_argument("group", metavar="GROUP", help="a group's id, such as grp_0a1b2c3d4e5f")


def _add_files(verbs: SubVerbs) -> None:
    keep = verbs.add("keep", "save a finished call as an approved case", later("cases.files.keep"))
    keep.add_argument("call", metavar="CALL", help="a call's id, from either environment")
    pull = verbs.add("pull", "write a case into the project as a golden", later("cases.files.pull"))
    _name_a_case(pull)
    pull.add_argument("--out", type=Path, metavar="FOLDER", help="write into this folder")
    pull.add_argument("--force", action="store_true", help="replace a file that differs")
    add = verbs.add("add", "store golden files as approved cases", later("cases.files.add"))
    add.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder")
    for parser in (keep, add):
        parser.add_argument("--name", help="the case's name")
        parser.add_argument("--held-out", action="store_true", help="leave it out of the nightly")
    _name_a_case(
        verbs.add("forget", "delete a case permanently; asks first", later("cases.files.forget"))
    )


def _add_shrink(verbs: SubVerbs) -> None:
    shrink = verbs.add(
        "shrink",
        "cut a case to the fewest turns that still break its judge, and save that as a golden",
        later("cases.shrink.shrink"),
    )
    _name_a_case(shrink)
    shrink.add_argument(
        "--max-plays",
        type=within(int, 1, MOST_PLAYS),
        default=DEFAULT_MAX_PLAYS,
        metavar="N",
        help="play at most this many calls (default: %(default)s)",
    )


def _name_a_case(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="CASE", help="a case's name")
