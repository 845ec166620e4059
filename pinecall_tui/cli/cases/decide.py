"""`cases approve`, `dismiss` and `reopen`."""

import argparse

from pinecall_tui.actions.cases import decide_now, find
from pinecall_tui.actions.cases.decide_now import GroupOutcome
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING, Case
from pinecall_tui.models.cases.decisions import PAST_TENSE, Verdict
from pinecall_tui.views.groups.labels import whole_group_words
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
    case = _decide_case(args, session, find.find_among_all(session, args.name), verdict)
    return output.answer(args, case.wire, lambda: [_decided(case, verdict)])


def warn_if_empty(case: Case) -> None:
    if case.checks_nothing:
        output.warn(
            f"{case.name} forbids nothing, so it passes whatever the agent does. "
            "Add an `expect` to its golden."
        )


def _decide_case(args: argparse.Namespace, session: Session, case: Case, verdict: Verdict) -> Case:
    if colleague := decide_now.whose_decision(session, case, verdict):
        theirs = f"{case.name} was {PAST_TENSE.get(case.status, case.status)} by {colleague}."
        output.confirm(args, f"{theirs} Replace that with your decision ({verdict.words})?")
    return decide_now.decide_now(session, case, verdict)


def _decide_group(args: argparse.Namespace, session: Session, verdict: Verdict) -> GroupOutcome:
    output.progress("Reading the group's cases")
    plan = decide_now.plan_group(session, args.name, verdict)
    if plan.labelled:
        why = "This key cannot read the calls, so the gateway can only label the whole group."
        what = whole_group_words(plan.group.judge, plan.meant, plan.labelled)
        output.confirm(args, f"{why} {what} Go ahead?")
    output.progress("Deciding the group's cases")
    return decide_now.decide_group_now(session, plan, verdict)


def _decide(args: argparse.Namespace, session: Session, verdict: Verdict) -> int:
    document: object
    if find.is_group_id(args.name):
        outcome = _decide_group(args, session, verdict)
        document = find.find_group(session, args.name)[0].wire if args.json else None
    else:
        case = _decide_case(args, session, find.find_case(session, args.name), verdict)
        document, outcome = case.wire, GroupOutcome([case], [])
    decided = outcome.decided
    output.answer(args, document, lambda: [_decided(case, verdict) for case in decided])
    decided_ids = {case.id for case in decided}
    for case in outcome.labelled:
        if case.id not in decided_ids:
            output.warn(f"The call of {case.name} was labelled too.")
    for case in outcome.still_waiting:
        others = [judge for judge in case.judges if judge not in verdict.wrong_judges]
        why = f"{listed(others)} broke on it too" if others else "it joined just now"
        output.warn(f"{case.name} keeps waiting: {why}.")
    for case in decided if verdict.status == APPROVED else ():
        warn_if_empty(case)
    return 0


def _decided(case: Case, verdict: Verdict) -> Line:
    return output.done((case.name, "accent"), f" {verdict.words}")
