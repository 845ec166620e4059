"""`cases list` and `search`. Offline, listing loads little: it should beat an empty app."""

import argparse
import time
from collections import Counter

from pinecall_tui import sync
from pinecall_tui.actions.cases import find
from pinecall_tui.actions.filter_names import misspelt_name
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.text import Json, age, count
from pinecall_tui.models.cases.case import PENDING, STATUS_NAMES, CaseListing, Headline
from pinecall_tui.models.query import parse_query
from pinecall_tui.store import documents, outbox
from pinecall_tui.views.lines import BLANK, Line, line, paragraphs


def note_if_offline(args: argparse.Namespace, session: Session) -> None:
    if not args.offline:
        return
    is_waiting_only = getattr(args, "status", None) == PENDING
    note_cache_age(session, documents.WAITING_LIST if is_waiting_only else documents.WHOLE_LIST)
    if unsent := sum(decision.is_unsent for decision in outbox.decisions(session.store)):
        output.note(f"Not shown: {count(unsent, 'unsent decision')}.")


def list_cases(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    output.progress("Reading the cases")
    if args.json:
        whole = find.list_cases(session, args.status, offline=args.offline)
        output.print_json(_document(session, whole))
        return 0
    found, cap = find.list_headlines(session, args.status, offline=args.offline)
    which = f"{args.status} " if args.status else ""
    whose = f" for {session.agent}" if session.agent else ""
    empty = f"There are no {which}cases{whose}. A call that breaks a judge becomes a case."
    output.print_lines(paragraphs(case_table(found) or [line(empty)], _cap_warnings(found, cap)))
    return 0


def search(args: argparse.Namespace, session: Session) -> int:
    typed = " ".join(args.words)
    parse_query(typed)  # a mistyped filter is named before a sync that may take long
    note_if_offline(args, session)
    if not args.offline:
        output.progress("Syncing the cache")
        session.identify()
        report = sync.full_pass.run_full_pass(session.sync_context)
        if report.left:
            output.warn("Not everything could be read. `pinecall-tui sync` says what was left.")
        if report.flushed.conflicts or report.flushed.refused:
            output.warn("Some decisions were not applied. `pinecall-tui sync` lists them.")
    found = find.search_cases(session, typed, args.status)
    if not found.cases and (why := misspelt_name(session.store, typed)):
        output.warn(why)
    none = line("No case matches. Try fewer or shorter words.")
    return output.answer(
        args,
        _document(session, found),
        lambda: case_table([case.headline for case in found.cases]) or [none],
    )


def _document(session: Session, found: CaseListing) -> Json:
    return {
        "agent": session.agent,
        "cases": [case.wire for case in found.cases],
        "pending": found.pending,
        "pending_at_most": found.cap,
    }


def case_table(found: list[Headline]) -> list[Line]:
    """By status, as on the app's tabs, and newest first."""
    by_status: dict[str, list[Headline]] = {status: [] for status in STATUS_NAMES}
    for case in sorted(found, key=lambda case: -case.created_at):
        by_status.setdefault(case.status, []).append(case)
    with_agent, now = len({case.agent for case in found}) > 1, time.time()
    rows: list[list[Cell] | Line] = []
    for status, members in by_status.items():
        if members:
            title = line((STATUS_NAMES.get(status, status), "strong"), f" {len(members):,}")
            rows += [
                *[BLANK] * bool(rows),
                title,
                *(_row(case, with_agent, now) for case in members),
            ]
    headings = ["name", "judge", *["agent"] * with_agent, "age", "what broke"]
    return output.table(headings, rows) if rows else []


def _row(case: Headline, with_agent: bool, now: float) -> list[Cell]:
    more = f" +{case.judges - 1}" if case.judges > 1 else ""
    row: list[Cell] = [
        (case.name, "accent"),
        (case.judge + more, "tool") if case.judge else ("kept", "muted"),
        (age(case.created_at, now), "muted"),
        case.what_broke,
    ]
    if with_agent:
        row.insert(2, case.agent)
    return row


def _cap_warnings(found: list[Headline], cap: int) -> list[Line]:
    waiting = Counter(case.agent for case in found if case.status == PENDING)
    return [
        line(
            f"{agent} is at the limit of {cap} waiting cases: its broken calls are not saved "
            "until you decide some.",
            gutter=[("! ", "warn")],
        )
        for agent, number in sorted(waiting.items())
        if number >= cap
    ]
