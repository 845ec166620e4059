"""Keeping a call as a case, and a case as a file in the repository."""

from typing import TYPE_CHECKING

from pinecall_tui import widgets
from pinecall_tui.actions import cases
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import clean
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views.lines import line

if TYPE_CHECKING:
    from pinecall_tui.actions.cases.keep_and_pull import Kept, Pulled


def ask_to_keep(context: AppContext, call_id: str, env: str) -> None:
    if env != PRODUCTION:
        keep_as_case(context, call_id)
        return
    words = "This real caller's words go into the team's nightly, which plays in the sandbox."
    answer = widgets.dialogs.Answer("y", "Keep it", lambda: keep_as_case(context, call_id))
    title = "Keep this production call as a case?"
    context.app.push_screen(widgets.dialogs.Dialog(title, [line(words)], [answer]))


def keep_as_case(context: AppContext, call_id: str, *, anyway: bool = False) -> None:
    def offer_last_turns(problem: Problem) -> None:
        answer = widgets.dialogs.Answer(
            "K", "Keep the last turns anyway", lambda: keep_as_case(context, call_id, anyway=True)
        )
        context.app.push_screen(widgets.dialogs.Dialog("Keep", [line(str(problem))], [answer]))

    def report(kept: "Kept") -> None:
        context.say(f"Kept in the nightly as {kept.case.name}. {kept.note}", "good")
        context.app.notify(clean(kept.checks_note), markup=False)

    context.work(
        f"Keeping {call_id}",
        lambda: cases.keep_and_pull.keep_call(context.session, call_id, None, anyway=anyway),
        report,
        catching(cases.keep_and_pull.WouldLoseFault, offer_last_turns),
    )


def pull(context: AppContext, case: Case, *, overwrite: bool = False) -> None:
    def write() -> "Pulled":
        folder = context.session.project.goldens_folder(case.agent)
        return cases.keep_and_pull.pull_case(context.session, case, folder, overwrite=overwrite)

    def report(pulled: "Pulled") -> None:
        verb = "Repaired with a consent check, and pulled" if pulled.is_repaired else "Pulled"
        context.say(f"{verb} into {context.short(pulled.path)}", "good")
        if pulled.note:
            context.app.notify(
                clean(f"{pulled.note} {key_name('cases.edit', 'e')} edits it."), markup=False
            )

    def offer_to_overwrite(_: Problem) -> None:
        words = f"The file of {case.name} is there already, and differs from the case."
        answer = widgets.dialogs.Answer(
            "O", "Overwrite the file", lambda: pull(context, case, overwrite=True)
        )
        context.app.push_screen(widgets.dialogs.Dialog("Pull", [line(words)], [answer]))

    file_differs = catching(cases.keep_and_pull.WouldOverwrite, offer_to_overwrite)
    context.work(f"Pulling {case.name}", write, report, file_differs)
