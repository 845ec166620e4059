"""Asks whether Markdown is to be copied or saved, and does that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pinecall_tui.actions import share
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.groups.stages import Stage
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.sync import events
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.dialogs import Answer, Dialog

_QUOTES_CALLERS = (
    "It quotes what callers said. If a call is erased, the saved file is removed too, "
    "but what you paste or send stays."
)


def offer_markdown(context: AppContext, what: str, make: Callable[[bool], share.Report]) -> None:
    """`make` is told whether we are offline. It runs on a thread, and only once the user answers,
    so that nothing erased meanwhile is in the report."""

    def report() -> share.Report:
        return make(context.status.state not in (events.LIVE, events.SYNCING))

    def copied(made: share.Report) -> None:
        context.copy(made.text, f"{what} as Markdown")

    def saved(path: Path) -> None:
        context.say(f"Saved as {context.short(path)}", "good")

    start = partial(context.work, f"Writing {what} as Markdown")
    answers = [
        Answer("y", "Copy", lambda: start(report, copied)),
        Answer("s", "Save", lambda: start(lambda: share.save(context.session, report()), saved)),
    ]
    context.app.push_screen(Dialog(f"Share {what} as Markdown", [line(_QUOTES_CALLERS)], answers))


def offer_call(context: AppContext, call_id: str, env: str) -> None:
    def make(offline: bool) -> share.Report:
        return share.call_report(share.call_to_quote(context.session, call_id, env, offline))

    offer_markdown(context, "the call", make)


def offer_case(context: AppContext, case: Case) -> None:
    offer_markdown(
        context,
        "the case",
        lambda offline: share.stored_case_report(context.session, case.id, offline=offline),
    )


def offer_group(context: AppContext, group: Group, stage: Stage) -> None:
    offer_markdown(
        context,
        "the group",
        lambda offline: share.stored_group_report(context.session, group, stage, offline=offline),
    )
