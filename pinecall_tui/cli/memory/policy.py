"""`memory policy`: what an agent keeps about a caller, and what it never does."""

import argparse

from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.agent.read import document_of, open_corner, warn_of_masks
from pinecall_tui.cli.agent.write import save
from pinecall_tui.cli.parsing import SubVerbs
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.knobs import knobs_of
from pinecall_tui.models.settings.versions import CORNERS, YOURS, Corner, Settings
from pinecall_tui.views.canaries import state_words
from pinecall_tui.views.lines import Line, labelled, line

_KNOB = "memory"
_LISTS = {"remember": "a category to keep", "forget": "a category never to keep"}
_LABEL = 14


def add_to(sub_verbs: SubVerbs) -> None:
    words = "show or set what the agent remembers and forgets"
    parser = sub_verbs.add("policy", words, show_or_set, works_offline=True)
    for name, what in _LISTS.items():
        parser.add_argument(
            f"--{name}", action="append", metavar="TEXT", help=f"{what}; repeat it for each"
        )
    parser.add_argument("--team", action="store_true", help="write the team's corner, not yours")
    parser.add_argument(
        "--note", default="", metavar="TEXT", help="the reason, shown in the history"
    )


def show_or_set(args: argparse.Namespace, session: Session) -> int:
    typed = {name: texts for name in _LISTS if (texts := getattr(args, name))}
    if args.note and not typed:
        raise Problem("--note goes with a change. Add --remember or --forget.")
    if typed and args.offline:
        raise Problem("Changing the policy needs the gateway. Drop --offline.")
    corner = open_corner(args, session)
    if typed:
        change = corner.changed(knobs_of(typed, corner.in_effect), args.note)
        # A script that sets the policy may run twice.
        if change.knobs or corner.canary:
            corner = save(args, session, change)
        else:
            output.note("The policy already has these values, so nothing was written.")
        _warn_of_overlap(corner)
    if args.json:
        warn_of_masks(map(corner.settings.newest, CORNERS))
    return output.answer(args, document_of(corner), lambda: _policy_lines(corner))


def _warn_of_overlap(corner: Corner) -> None:
    policy = corner.in_effect.get(_KNOB) or {}
    forgotten = {category.casefold() for category in policy.get("forget", ())}
    for category in policy.get("remember", ()):
        if category.casefold() in forgotten:
            output.warn(f"{category} is in both lists, and forget wins: it is never kept.")


def _policy_lines(corner: Corner) -> list[Line]:
    lines = [line((corner.agent, "strong"))]
    lines += [row for name in CORNERS for row in _corner_lines(corner.settings, name)]
    if corner.settings.fixes(_KNOB):
        lines.append(line(("The agent's code sets the policy, and overrides these.", "warn")))
    return lines


def _corner_lines(settings: Settings, name: str) -> list[Line]:
    version = settings.current(name)
    policy = version.config.get(_KNOB) or {}
    facts = [f"v{version.number}"] if version.number else []
    if name == YOURS and _KNOB not in version.config:
        facts.append("follows the team's")
    elif not version.number:
        facts.append("no settings to show")
    elif not policy.get("remember"):
        facts.append("nothing remembered")
    if words := state_words(settings, name):
        facts.append(words)
    return [
        labelled(f"  {name}", " · ".join(facts), width=_LABEL),
        *(
            labelled(f"    {kind}", category, width=_LABEL)
            for kind in _LISTS
            for category in policy.get(kind, ())
        ),
    ]
