"""`ship status`, `watch` and `deployed`."""

import argparse

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.cases.find import find_group
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.ship import status as statuses
from pinecall_tui.actions.ship import watch as watching
from pinecall_tui.actions.ship.deploy import mark_deployed
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem, Unreachable
from pinecall_tui.core.text import ago
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.views.ship.report import progress_words, state_words, status_lines


def find_subject(args: argparse.Namespace, session: Session) -> tuple[str, Group | None]:
    """The agent, and the group if one was named."""
    if getattr(args, "group", None) is None:
        return choose_agent(session, offline=args.offline), None
    group, _ = find_group(session, args.group, offline=args.offline)
    if args.agent not in (None, group.agent):
        raise Problem(f"{group.id} is a group of {group.agent}, not of {args.agent}. Drop --agent.")
    return group.agent, group


def report(args: argparse.Namespace, found: ShipStatus) -> int:
    return output.answer(args, found.wire, lambda: status_lines(found))


def status(args: argparse.Namespace, session: Session) -> int:
    found = statuses.status(session, *find_subject(args, session), offline=args.offline)
    if args.offline:
        output.note(f"Offline: as synced {ago(found.read_at)}.")
    report(args, found)
    return found.exit_code


def watch(args: argparse.Namespace, session: Session) -> int:
    agent, group = find_subject(args, session)
    seen = statuses.status(session, agent, group)
    acts = args.auto and seen.has_canary
    if acts:
        statuses.require(session, writes=True)
        output.confirm(
            args,
            f"{state_words(seen)}. Promote it for the real callers of {agent} if it proves "
            "better, and stop it if worse?",
        )
    was_reachable = True

    def show(look: ShipStatus | Unreachable) -> None:
        nonlocal was_reachable
        if isinstance(look, ShipStatus):
            output.progress(progress_words(look))
        elif was_reachable:
            output.warn(f"{look} Still watching.")
        was_reachable = isinstance(look, ShipStatus)

    if seen.is_gathering and args.timeout:
        output.note(f"{state_words(seen)}. Ctrl+C stops watching, and changes nothing.")
    found = watching.watch(session, seen, show, group=group, auto=acts, timeout_s=args.timeout)
    report(args, found)
    return found.exit_code


def deployed(args: argparse.Namespace, session: Session) -> int:
    return report(args, mark_deployed(session, *find_subject(args, session), at=args.at))
