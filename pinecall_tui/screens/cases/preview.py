"""A case in a page, wherever one is previewed."""

from collections.abc import Sequence

from pinecall_tui import store, sync
from pinecall_tui.actions.cases.decide_now import why_unreadable
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.decide import decision_notice
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.calibration import cached_agreements
from pinecall_tui.store.calls import cached_call
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.cases.page import CaseView, case_lines
from pinecall_tui.views.lines import Line, line


def fetch_call(context: AppContext, call_id: str, env: str) -> None:
    """Only the latest request is kept, so scrolling down a list does not read every call in it."""

    def read(sync_context: SyncContext) -> bool:

        return not store.calls.has_call(sync_context.store, call_id) and bool(
            sync.pull.pull_call(sync_context, call_id, env)
        )

    context.keep_fresh("the call in view", read)


def readable_call(context: AppContext, call_id: str | None, env: str) -> Call | None:
    call = cached_call(context.store, call_id)
    if call is None and call_id and context.session.config.prefetch_calls:
        fetch_call(context, call_id, env)
    return None if call is None or call.unreadable else call


def why_not_fetched(context: AppContext) -> str:
    if context.status.problem and context.status.state != events.SYNCING:
        return "The call is not in the cache, and will be fetched when the gateway is back."
    if not context.session.config.prefetch_calls:
        return (
            f"Press {key_name('list.open', 'enter')} to fetch the call, which the gateway "
            "records as read by you."
        )
    return "The call is on its way."


def _judge_warnings(context: AppContext, case: Case) -> list[Line]:
    """Warn of a judge that is often wrong, next to where the user decides."""
    agreements = cached_agreements(context.store, case.agent, case.source_env)
    unreliable = (
        agreement
        for judge in case.judges
        if (agreement := agreements.get(judge)) and agreement.is_often_wrong
    )
    template = "{0.judge} is often wrong: people agreed with it on {0.agreed} of {0.compared}."
    return [
        line((template.format(agreement), "warn"), gutter=[("? ", "warn")])
        for agreement in unreliable
    ]


def show_case(
    context: AppContext,
    page: TranscriptPane,
    case: Case,
    notices: Sequence[Line] = (),
    replay: Sequence[Line] = (),
) -> None:
    call = readable_call(context, case.source_call, case.source_env)
    why = None
    if call is None and case.source_call:
        why = why_unreadable(context.session, case) or why_not_fetched(context)
    if decision := context.inbox.decision_on(case.id):
        notices = [decision_notice(context, decision)]
    notices = [*notices, *_judge_warnings(context, case)]
    view = CaseView(case, call, why, context.session.name_of, notices, replay)
    page.set_title(case.name)
    lines, fallback = case_lines(view), case_lines(view, with_excerpts=True)
    if call:
        page.show_call(call, lines=lines, subject=case.id, fallback=fallback)
    else:
        page.show(lines, case.id, fallback=fallback)
