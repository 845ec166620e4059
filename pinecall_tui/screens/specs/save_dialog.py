"""Saving a spec's conversation as a golden, asking only what must be asked."""

from pinecall_tui.actions.specs import to_golden
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.specs import SpecResult
from pinecall_tui.project.goldens import WouldOverwrite
from pinecall_tui.screens.agents.status import agents_of
from pinecall_tui.screens.frame.context import Shell
from pinecall_tui.views.cases.golden import demands_of
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.dialogs import Answer, Blank, Dialog, Form

_NO_TOOL = (
    "No tool ran, so only the agent's words can be checked. Keep the few that any good answer "
    "would have: a model words the rest differently each time."
)


def save_as_golden(shell: Shell, result: SpecResult) -> None:
    if to_golden.has_tool_checks(result):
        _save(shell, result.agent, to_golden.golden_of(result))
        return

    def golden_from(values: dict[str, str]) -> Json:
        return to_golden.golden_of(result, values["says"])

    shell.app.push_screen(
        Form(
            "Save as a golden",
            [Blank("says", "The agent must say", to_golden.suggest_phrase(result))],
            lambda values: _save(shell, result.agent, golden_from(values)),
            lines=[line(_NO_TOOL)],
            check=golden_from,
        )
    )


def _save(shell: Shell, agent: str, golden: Json, *, overwrite: bool = False) -> None:
    path = to_golden.golden_path(agents_of(shell).project, agent, golden)
    try:
        is_written = to_golden.save_golden(path, golden, overwrite=overwrite)
    except WouldOverwrite:
        words = f"{shell.short(path)} is there already, and says something else."
        answer = Answer("y", "Replace it", lambda: _save(shell, agent, golden, overwrite=True))
        shell.app.push_screen(Dialog("Replace the golden?", [line(words)], [answer]))
        return
    if is_written:
        shell.say(f"Saved {shell.short(path)}: {listed(demands_of(golden))}.", "good")
    else:
        shell.say(f"{shell.short(path)} says this already.")
