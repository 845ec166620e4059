"""`ship`: its sub-verbs and their flags. Each is about production, with or without --prod."""

import argparse
import math

from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.parsing import SubVerbs, later, within
from pinecall_tui.core.days import DAY_S
from pinecall_tui.core.typed import moment_in, percent_in
from pinecall_tui.models.ship.notes import DEFAULT_SHARE, WIDEST_SHARE

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="status")
    start = verbs.add(
        "start", "put your settings on a share of production's calls", later("ship.write.start")
    )
    start.add_argument(
        "--share",
        type=_percent,
        default=DEFAULT_SHARE,
        metavar="PERCENT",
        help=f"the share of the calls that get them (default: {DEFAULT_SHARE})",
    )
    start.add_argument("--team", action="store_true", help="ship the team's corner, not yours")
    start.add_argument("--note", metavar="TEXT", default="", help="the reason, for the history")
    status = verbs.add(
        "status",
        "compare candidate and control; exit 0 if better, 1 if worse, 2 if not known",
        later("ship.read.status"),
        works_offline=True,
    )
    watch = verbs.add("watch", "follow it to a verdict", later("ship.read.watch"))
    watch.add_argument("--auto", action="store_true", help="then promote it, or stop it")
    watch.add_argument(
        "--timeout",
        type=within(float, 0, 365 * DAY_S),
        default=math.inf,
        metavar="SECONDS",
        help="leave it running after this long; 0 looks once, for a cron job",
    )
    share = verbs.add("share", "change the canary's share; 0 pauses it", later("ship.write.share"))
    share.add_argument("percent", type=_percent, metavar="PERCENT", help=f"0 to {WIDEST_SHARE}")
    promote = verbs.add("promote", "give the candidate to every call", later("ship.write.promote"))
    promote.add_argument("--force", action="store_true", help="even if it is worse")
    stop = verbs.add("stop", "take the candidate away", later("ship.write.stop"))
    for ending in (promote, stop):
        saves = ending.add_mutually_exclusive_group()
        for choice in ("keep", "drop"):
            saves.add_argument(
                f"--{choice}-save",
                type=int,
                metavar="VERSION",
                help=f"{choice} what a colleague saved during the canary, up to this version",
            )
    deployed = verbs.add(
        "deployed",
        "say when a fix in the code went out, and compare the calls before and since",
        later("ship.read.deployed"),
    )
    deployed.add_argument(
        "--at",
        type=_moment,
        metavar="TIME",
        help="such as 2026-05-01T14:30 in local time, or 3h for that long ago (default: now)",
    )
    for sub_verb in (start, status, watch, deployed):
        sub_verb.add_argument(
            "group", nargs="?", metavar="GROUP", help="the id of the group that the change fixes"
        )


def _percent(typed: str) -> int:
    if (percent := percent_in(typed)) is None:
        raise argparse.ArgumentTypeError(f"it takes a whole percent, such as 25, not {typed}")
    return percent


def _moment(typed: str) -> float:
    if (moment := moment_in(typed)) is None:
        raise argparse.ArgumentTypeError(
            f"it takes a time such as 2026-05-01T14:30, or 3h for that long ago, not {typed}"
        )
    return moment
