"""Keeping a call as a case, and a case as a file in the repository."""

from pinecall_tui.actions.cases import keep_and_pull
from pinecall_tui.models.cases import Case
from pinecall_tui.project.goldens import WouldOverwrite
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.dialogs import Answer, Dialog


def keep_as_case(context: AppContext, call_id: str) -> None:
    context.work(
        f"Keeping {call_id}",
        lambda: keep_and_pull.keep_call(context.session, call_id, None),
        lambda case: context.say(f"Kept in the nightly as {case.name}.", "good"),
    )


def pull(context: AppContext, case: Case, *, overwrite: bool = False) -> None:
    def write() -> keep_and_pull.Pulled:
        folder = context.session.project.goldens_folder(case.agent)
        return keep_and_pull.pull_case(context.session, case, folder, overwrite=overwrite)

    def tell(pulled: keep_and_pull.Pulled) -> None:
        verb = "Repaired with a consent check, and pulled" if pulled.is_repaired else "Pulled"
        context.say(f"{verb} into {context.short(pulled.path)}", "good")

    def offer_to_overwrite(_: WouldOverwrite) -> None:
        words = f"The file of {case.name} is there already, and differs from the case."
        answer = Answer("O", "Overwrite the file", lambda: pull(context, case, overwrite=True))
        context.app.push_screen(Dialog("Pull", [line(words)], [answer]))

    context.work(f"Pulling {case.name}", write, tell, catching(WouldOverwrite, offer_to_overwrite))
