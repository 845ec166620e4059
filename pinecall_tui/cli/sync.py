"""`sync`: one pass, the outbox included."""

import argparse

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.core import paths
from pinecall_tui.core.text import Json, count
from pinecall_tui.models.decisions import CONFLICT, PAST_TENSE, REFUSED, Decision
from pinecall_tui.store import inbox, outbox
from pinecall_tui.views.lines import Line, line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It reads each waiting case's call, and the gateway audits those reads. "
        "`prefetch_calls = false` in the config file turns that off."
    )


def run(args: argparse.Namespace) -> int:
    with open_session(args) as session:
        output.progress("Syncing")
        session.identify()
        report = sync.full_pass.run_full_pass(session.sync_context)
        stopped = [one for one in outbox.decisions(session.store) if not one.is_unsent]
        document = {
            "cases": report.cases,
            "pending": report.waiting,
            "calls_read": report.calls_read,
            "sent": len(report.flushed.sent),
            "agreed": len(report.flushed.agreed),
            "unsent": report.unsent,
            "conflicts": [_described(session, one) for one in stopped if one.state == CONFLICT],
            "refused": [_described(session, one) for one in stopped if one.state == REFUSED],
            "failed": [_described(session, one) for one in report.flushed.failed],
            "left": [{"what": what, "reason": why} for what, why in report.left.items()],
        }
    output.answer(args, document, lambda: _summary(document))
    if report.calls_read:
        output.note(
            "The gateway audits each call that is read, under your name. To stop these reads, "
            f"set prefetch_calls = false in {paths.config_file()}"
        )
    if report.flushed.failed or report.left:
        return 2
    return 1 if report.flushed.conflicts or report.flushed.refused else 0


def _described(session: Session, decision: Decision) -> Json:
    case = inbox.case_by_id(session.store, decision.case_id)
    theirs = PAST_TENSE.get(decision.found_status or "", "decided")
    conflict = f"It was {theirs} first by {session.name_of(decision.found_by)}, and that stands."
    return {
        "id": decision.case_id,
        "name": case.name if case else None,
        "wanted": decision.verdict.status,
        "found": decision.found_status,
        "decided_by": decision.found_by,
        "reason": conflict if decision.state == CONFLICT else decision.problem,
    }


def _summary(told: Json) -> list[Line]:
    cached = f"{count(told['cases'], 'case')} cached, {told['pending']:,} waiting"
    lines = [output.done(f"{cached}; {count(told['calls_read'], 'call')} read")]
    if told["sent"]:
        lines.append(output.done(f"{count(told['sent'], 'decision')} sent"))
    if told["agreed"]:
        lines.append(
            output.done(f"{count(told['agreed'], 'decision')} already made by a colleague")
        )
    if told["unsent"] and not told["failed"]:
        waiting = f"{count(told['unsent'], 'decision')} not sent yet: an open app may still undo it"
        lines.append(line(waiting, gutter=[("! ", "warn")]))
    for one in told["left"]:
        lines.append(line(f"Could not read {one['what']}. {one['reason']}", gutter=[("✗ ", "bad")]))
    stopped = [*told["conflicts"], *told["refused"], *told["failed"]]
    for one in stopped:
        why = f" was not {PAST_TENSE[one['wanted']]}. {one['reason']}"
        lines.append(line((one["name"] or one["id"], "accent"), why, gutter=[("✗ ", "bad")]))
    if stopped:
        lines.append(output.next_step("To retry or discard these, open the app", "pinecall-tui"))
    return lines
