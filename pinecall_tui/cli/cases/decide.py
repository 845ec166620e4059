"""`cases approve`, `dismiss` and `reopen`."""

import argparse

from pinecall_tui.actions.cases import decide_now, find
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.models.cases import APPROVED, DISMISSED, PENDING, Case
from pinecall_tui.models.decisions import Verdict
from pinecall_tui.views.lines import Line


def approve(args: argparse.Namespace, session: Session) -> int:
    return _decide(args, session, Verdict(APPROVED))


def dismiss(args: argparse.Namespace, session: Session) -> int:
    if args.note is not None and not args.judge_was_wrong:
        raise Problem("--note says why a judge was wrong. Add --judge-was-wrong, or drop --note.")
    judges = tuple(dict.fromkeys(args.judge_was_wrong))
    return _decide(args, session, Verdict(DISMISSED, judges, args.note))


def reopen(args: argparse.Namespace, session: Session) -> int:
    verdict = Verdict(PENDING)
    case = decide_now.decide_now(session, find.find_among_all(session, args.name), verdict)
    return output.answer(args, case.wire, lambda: [_decided(case, verdict)])


def warn_if_empty(case: Case) -> None:
    if case.checks_nothing:
        output.warn(
            f"{case.name} forbids nothing, so it passes whatever the agent does. "
            "Add an `expect` to its golden."
        )


def _decide(args: argparse.Namespace, session: Session, verdict: Verdict) -> int:
    document: object
    if find.is_group_id(args.name):
        output.progress("Deciding the group's cases")
        outcome = decide_now.decide_group_now(session, args.name, verdict)
        document, decided, left = outcome.group.wire, outcome.decided, outcome.still_waiting
    else:
        case = decide_now.decide_now(session, find.find_case(session, args.name), verdict)
        document, decided, left = case.wire, [case], []
    output.answer(args, document, lambda: [_decided(case, verdict) for case in decided])
    for case in left:
        others = [judge for judge in case.judges if judge not in verdict.wrong_judges]
        why = f"{listed(others)} broke on it too" if others else "it joined just now"
        output.warn(f"{case.name} keeps waiting: {why}.")
    for case in decided if verdict.status == APPROVED else ():
        warn_if_empty(case)
    return 0


def _decided(case: Case, verdict: Verdict) -> Line:
    return output.done((case.name, "accent"), f" {verdict.words}")
