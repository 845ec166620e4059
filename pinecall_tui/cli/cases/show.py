"""`cases show`."""

import argparse

from pinecall_tui import actions
from pinecall_tui.actions.calls import find
from pinecall_tui.actions.cases import find as cases
from pinecall_tui.actions.session import Session
from pinecall_tui.cli.cases.listing import note_if_offline
from pinecall_tui.cli.markdown import answer_or_share
from pinecall_tui.cli.parsing import later
from pinecall_tui.models.cases.case import STATUS_NAMES, Case
from pinecall_tui.views.cases.page import CaseView, case_lines
from pinecall_tui.views.lines import Line, line, paragraphs


def show(args: argparse.Namespace, session: Session) -> int:
    note_if_offline(args, session)
    if not cases.is_group_id(args.name):
        case = cases.find_case(session, args.name, offline=args.offline)
        return answer_or_share(
            args,
            session,
            case.wire,
            lambda: _whole_case(session, case, args.offline),
            lambda: actions.share.case_report(session, case, offline=args.offline),
        )
    return later("cases.groups.show_group")(args, session)


def _whole_case(session: Session, case: Case, offline: bool) -> list[Line]:
    call = find.source_call(session, case, offline=offline)
    why_not = call.unreadable if call else None
    view = CaseView(case, None if why_not else call, why_not, session.name_of)
    facts = filter(None, [STATUS_NAMES.get(case.status, case.status), case.group])
    heading = line((case.name, "strong"), "  ", (" · ".join(facts), "muted"))
    return paragraphs([heading], case_lines(view))
