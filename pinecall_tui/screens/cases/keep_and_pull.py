"""Keeping a call as a case, and a case as a file in the repository."""

from pinecall_tui.actions.cases import keep_and_pull
from pinecall_tui.models.cases import Case
from pinecall_tui.project.goldens import WouldOverwrite
from pinecall_tui.project.layout import Project
from pinecall_tui.screens.frame.context import Shell, catching
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.dialogs import Answer, Dialog


def keep_as_case(shell: Shell, call_id: str) -> None:
    shell.work(
        f"Keeping {call_id}",
        lambda: keep_and_pull.keep_call(shell.session, call_id, None),
        lambda case: shell.say(f"Kept in the nightly as {case.name}.", "good"),
    )


def pull(shell: Shell, case: Case, *, overwrite: bool = False) -> None:
    def write() -> keep_and_pull.Pulled:
        folder = Project.around(shell.project).goldens_folder(case.agent)
        return keep_and_pull.pull_case(shell.session, case, folder, overwrite=overwrite)

    def tell(pulled: keep_and_pull.Pulled) -> None:
        verb = "Repaired with a consent check, and pulled" if pulled.is_repaired else "Pulled"
        shell.say(f"{verb} into {shell.short(pulled.path)}", "good")

    def offer_to_overwrite(_: WouldOverwrite) -> None:
        words = f"The file of {case.name} is there already, and differs from the case."
        answer = Answer("O", "Overwrite the file", lambda: pull(shell, case, overwrite=True))
        shell.app.push_screen(Dialog("Pull", [line(words)], [answer]))

    shell.work(f"Pulling {case.name}", write, tell, catching(WouldOverwrite, offer_to_overwrite))
