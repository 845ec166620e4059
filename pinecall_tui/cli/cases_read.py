"""`cases list`, `show` and `search`."""

import argparse
from collections import Counter

from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age
from pinecall_tui.cli.output import Cell
from pinecall_tui.core.cases import PENDING, STATUS_NAMES, Case, Inbox
from pinecall_tui.core.text import Json, age, count
from pinecall_tui.harness import cases
from pinecall_tui.harness.session import Session
from pinecall_tui.store import documents, outbox
from pinecall_tui.views.case import CaseView, case_lines
from pinecall_tui.views.diagnosis import diagnosis_lines, group_heading
from pinecall_tui.views.lines import BLANK, Line, line, paragraphs


def note_if_offline(args: argparse.Namespace, session: Session) -> None:
    if not args.offline:
        return
    is_waiting_only = getattr(args, "status", None) == PENDING
    note_cache_age(session, documents.WAITING_LIST if is_waiting_only else documents.WHOLE_LIST)
    if unsent := sum(one.is_unsent for one in outbox.decisions(session.store)):
        output.note(f"Not shown: {count(unsent, 'unsent decision')}.")


def list_cases(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    output.progress("Reading the cases")
    found = cases.list_cases(session, args.status, offline=args.offline)
    which = f"{args.status} " if args.status else ""
    whose = f" for {session.agent}" if session.agent else ""
    empty = f"There are no {which}cases{whose}. A call that a judge breaks becomes one."
    return output.answer(
        args,
        _document(session, found),
        lambda: paragraphs(case_table(found.cases) or [line(empty)], _cap_warnings(found)),
    )


def search(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    if not args.offline:
        from pinecall_tui.sync.once import sync_once

        output.progress("Syncing the cache")
        session.identify()
        report = sync_once(session.link)
        if report.left:
            output.warn("Not everything could be read. `pinecall-tui sync` says what was left.")
        if report.flushed.conflicts or report.flushed.refused:
            output.warn("Some decisions were not taken. `pinecall-tui sync` lists them.")
    found = cases.search_cases(session, " ".join(args.words), args.status)
    return output.answer(
        args,
        _document(session, found),
        lambda: case_table(found.cases) or [line("No case matches. Try fewer or shorter words.")],
    )


def show(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    if not cases.is_group_id(args.name):
        case = cases.find_case(session, args.name, offline=args.offline)
        return output.answer(args, case.wire, lambda: _whole_case(session, case, args.offline))
    group, members = cases.find_group(session, args.name, offline=args.offline)
    return output.answer(
        args,
        {"group": group.wire, "cases": [case.wire for case in members]},
        lambda: paragraphs([group_heading(group)], diagnosis_lines(group), case_table(members)),
    )


def _whole_case(session: Session, case: Case, offline: bool) -> list[Line]:
    call = cases.source_call(session, case, offline=offline)
    why_not = call.unreadable if call else None
    view = CaseView(case, None if why_not else call, why_not, session.name_of)
    facts = filter(None, [STATUS_NAMES.get(case.status, case.status), case.group])
    heading = line((case.name, "strong"), "  ", (" · ".join(facts), "muted"))
    return paragraphs([heading], case_lines(view))


def _document(session: Session, found: Inbox) -> Json:
    return {
        "agent": session.agent,
        "cases": [case.wire for case in found.cases],
        "pending": found.pending,
        "pending_at_most": found.cap,
    }


def case_table(found: list[Case]) -> list[Line]:
    """By status, as on the app's tabs, and newest first."""
    with_agent = len({case.agent for case in found}) > 1
    rows: list[list[Cell] | Line] = []
    for status in dict.fromkeys([*STATUS_NAMES, *(case.status for case in found)]):
        if members := [case for case in found if case.status == status]:
            title = line((STATUS_NAMES.get(status, status), "strong"), f" {len(members):,}")
            members.sort(key=lambda case: -case.created_at)
            rows += [*[BLANK] * bool(rows), title, *(_row(case, with_agent) for case in members)]
    headings = ["name", "judge", *["agent"] * with_agent, "age", "the caller said"]
    return output.table(headings, rows) if rows else []


def _row(case: Case, with_agent: bool) -> list[Cell]:
    more = f" +{len(case.judges) - 1}" if len(case.judges) > 1 else ""
    return [
        (case.name, "accent"),
        (case.judges[0] + more, "tool") if case.judges else ("kept", "muted"),
        *[case.agent] * with_agent,
        (age(case.created_at), "muted"),
        next(iter(case.lines), ""),
    ]


def _cap_warnings(found: Inbox) -> list[Line]:
    waiting = Counter(case.agent for case in found.cases if case.status == PENDING)
    return [
        line(
            f"{agent} is at the cap of {found.cap} waiting: its broken calls are not kept "
            "until you decide some.",
            gutter=[("! ", "warn")],
        )
        for agent, number in waiting.items()
        if number >= found.cap
    ]
