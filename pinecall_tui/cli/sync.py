"""`sync`: one pass, the outbox included."""

import argparse
from functools import partial

from pinecall_tui import sync
from pinecall_tui.actions.leftovers import finish_leftovers
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.today.refresh import save_headline
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.core import paths
from pinecall_tui.core.text import Json, count
from pinecall_tui.models.cases.decisions import CONFLICT, PAST_TENSE, REFUSED, Decision
from pinecall_tui.models.judges.labels import SENT
from pinecall_tui.store import inbox, outbox
from pinecall_tui.store.stranded import Stranded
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
        for sentence in finish_leftovers(session):
            output.warn(sentence)
        report = sync.full_pass.run_full_pass(session.sync_context, partial(_agrees, args, session))
        save_headline(session)
        stopped = [
            decision for decision in outbox.decisions(session.store) if not decision.is_unsent
        ]
        document = {
            "cases": report.cases,
            "pending": report.waiting,
            "calls_read": report.calls_read,
            "sent": len(report.flushed.sent),
            "agreed": len(report.flushed.agreed),
            "unsent": report.unsent + sum(len(found.decisions) for found in report.stranded),
            "stranded": [_described_stranded(session, found) for found in report.stranded],
            "conflicts": [
                _described(session, decision) for decision in stopped if decision.state == CONFLICT
            ],
            "refused": [
                _described(session, decision) for decision in stopped if decision.state == REFUSED
            ],
            "failed": [_described(session, decision) for decision in report.flushed.failed],
            "labels_sent": sum(label.state == SENT for label in report.labels),
            "labels_not_sent": [
                {"call": label.call, "judge": label.judge, "reason": label.problem}
                for label in report.labels
                if label.state != SENT
            ],
            "left": [{"what": what, "reason": why} for what, why in report.left.items()],
        }
    output.answer(args, document, lambda: _summary(document))
    if report.calls_read:
        output.note(
            "The gateway audits each call that is read, under your name. To stop these reads, "
            f"set prefetch_calls = false in {paths.config_file()}"
        )
    if report.flushed.failed or report.left or any(label.is_unsent for label in report.labels):
        return 2
    is_refused = report.flushed.refused or document["labels_not_sent"]
    return 1 if report.flushed.conflicts or is_refused else 0


def _agrees(args: argparse.Namespace, session: Session, stranded: Stranded) -> bool:
    wishes = "; ".join(_wishes(session, stranded))
    question = f"Found {stranded.words}: {wishes}. Send as {session.identity.name}?"
    return bool(args.yes) or output.is_answered_yes(question)


def _wishes(session: Session, stranded: Stranded) -> list[str]:
    return [
        f"{_case_name(session, decision) or decision.case_id} {decision.verdict.words}"
        for decision in stranded.decisions
    ]


def _case_name(session: Session, decision: Decision) -> str | None:
    case = inbox.case_by_id(session.store, decision.case_id)
    return case.name if case else None


def _described_stranded(session: Session, stranded: Stranded) -> Json:
    return {
        "what": stranded.words,
        "decisions": _wishes(session, stranded),
        "next": stranded.next_step,
    }


def _described(session: Session, decision: Decision) -> Json:
    theirs = PAST_TENSE.get(decision.found_status or "", "decided")
    conflict = (
        f"It was {theirs} first by {session.name_of(decision.found_by)}, so yours was not sent."
    )
    return {
        "id": decision.case_id,
        "name": _case_name(session, decision),
        "wanted": decision.verdict.status,
        "found": decision.found_status,
        "decided_by": decision.found_by,
        "in_doubt": decision.is_in_doubt,
        "reason": decision.problem or conflict,
    }


def _summary(document: Json) -> list[Line]:
    cached = f"{count(document['cases'], 'case')} cached, {document['pending']:,} waiting"
    lines = [output.done(f"{cached}; {count(document['calls_read'], 'call')} read")]
    if document["sent"]:
        lines.append(output.done(f"{count(document['sent'], 'decision')} sent"))
    if document["labels_sent"]:
        lines.append(output.done(f"{count(document['labels_sent'], 'label')} sent"))
    for label in document["labels_not_sent"]:
        words = (
            f"Your label of {label['call']} for {label['judge']} was not sent. {label['reason']}"
        )
        lines.append(line(words, gutter=[("✗ ", "bad")]))
    if document["agreed"]:
        lines.append(
            output.done(f"{count(document['agreed'], 'decision')} already made by a colleague")
        )
    stranded = document["stranded"]
    delayed = document["unsent"] - sum(len(found["decisions"]) for found in stranded)
    if delayed and not document["failed"]:
        waiting = f"{count(delayed, 'decision')} not sent yet: an open app may still undo it"
        lines.append(line(waiting, gutter=[("! ", "warn")]))
    for found in stranded:
        words = f"{found['what']}: {'; '.join(found['decisions'])}. {found['next']}"
        lines.append(line(words, gutter=[("! ", "warn")]))
    for unread in document["left"]:
        lines.append(
            line(f"Could not read {unread['what']}. {unread['reason']}", gutter=[("✗ ", "bad")])
        )
    stopped = [*document["conflicts"], *document["refused"], *document["failed"]]
    for decision in stopped:
        was = "was" if decision["in_doubt"] else "was not"
        why = f" {was} {PAST_TENSE[decision['wanted']]}. {decision['reason']}"
        lines.append(
            line((decision["name"] or decision["id"], "accent"), why, gutter=[("✗ ", "bad")])
        )
    if stopped:
        lines.append(output.next_step("To retry or discard these, open the app", "pinecall-tui"))
    return lines
