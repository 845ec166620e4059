"""`ship start`, `share`, `promote` and `stop`: each shows what it will do, and asks."""

import argparse
import sys

from pinecall_tui.actions.session import Session
from pinecall_tui.actions.ship import end
from pinecall_tui.actions.ship import start as starting
from pinecall_tui.actions.ship.status import require, status
from pinecall_tui.cli import output
from pinecall_tui.cli.ship.read import find_subject, report
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.versions import TEAM, YOURS
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.views.lines import BLANK, Line, paragraphs
from pinecall_tui.views.ship import report as views


def _show(args: argparse.Namespace, *blocks: list[Line]) -> None:
    output.print_lines([*paragraphs(*blocks), BLANK], sys.stderr if args.json else sys.stdout)


def _read(args: argparse.Namespace, session: Session) -> ShipStatus:
    require(session, writes=True)
    return status(session, *find_subject(args, session))


def start(args: argparse.Namespace, session: Session) -> int:
    agent, group = find_subject(args, session)
    source = TEAM if args.team else YOURS
    plan = starting.plan_start(session, agent, group, args.share, source=source, note=args.note)
    _show(args, views.plan_lines(plan, session.name_of))
    output.confirm(args, views.start_question(plan))
    output.progress("Starting the canary")
    return report(args, starting.start(session, plan))


def share(args: argparse.Namespace, session: Session) -> int:
    seen = _read(args, session)
    if reason := end.why_not_share(seen, args.percent):
        raise Problem(reason)
    if not args.yes:
        _show(args, views.summary_lines(seen), views.save_lines(seen))
    output.confirm(args, views.share_question(seen, args.percent))
    return report(args, end.share(session, seen, args.percent))


def promote(args: argparse.Namespace, session: Session) -> int:
    seen = _read(args, session)
    if reason := end.why_not_promote(seen, force=args.force):
        raise Problem(reason)
    keeps = _confirm_ending(args, seen, promotes=True)
    return _report_ending(args, end.promote(session, seen, keeps_saves=keeps, force=args.force))


def stop(args: argparse.Namespace, session: Session) -> int:
    seen = _read(args, session)
    if reason := end.why_not_stop(seen):
        raise Problem(reason)
    keeps = _confirm_ending(args, seen, promotes=False)
    return _report_ending(args, end.stop(session, seen, keeps_saves=keeps))


def _confirm_ending(args: argparse.Namespace, seen: ShipStatus, *, promotes: bool) -> bool | None:
    """Whether a colleague's save is kept. --yes does not say: only naming it shows it was seen."""
    _show(args, views.summary_lines(seen), views.save_lines(seen))
    keeps = None
    if seen.saves and seen.saves[-1].number in (args.keep_save, args.drop_save):
        keeps = args.keep_save is not None
    end.refuse_unseen_saves(seen, keeps)
    _show(args, views.ending_lines(seen, promotes=promotes, keeps_saves=bool(keeps)))
    output.confirm(args, (views.promote_question if promotes else views.stop_question)(seen))
    return keeps


def _report_ending(args: argparse.Namespace, ended: ShipStatus) -> int:
    done = output.done(
        f"{views.state_words(ended)}. Production is at v{ended.rollout.newest.number}."
    )
    return output.answer(args, ended.wire, lambda: [done])
