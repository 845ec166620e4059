"""Saving a spec's conversation as a golden, asking only what must be asked."""

from pinecall_tui.core.specs import SpecResult
from pinecall_tui.core.text import Json, listed
from pinecall_tui.harness import spec_golden
from pinecall_tui.project.goldens import WouldOverwrite
from pinecall_tui.screens.dialogs import Answer, Blank, Dialog, Form
from pinecall_tui.screens.held_agents import agents_of
from pinecall_tui.screens.shell import Shell
from pinecall_tui.views.golden import demands_of
from pinecall_tui.views.lines import line

_NO_TOOL = (
    "No tool ran, so only the agent's words can be checked. Keep the few that any good answer "
    "would have: a model words the rest differently each time."
)


def save_as_golden(shell: Shell, result: SpecResult) -> None:
    if spec_golden.has_tool_checks(result):
        _save(shell, result.agent, spec_golden.golden_of(result))
        return

    def golden_from(values: dict[str, str]) -> Json:
        return spec_golden.golden_of(result, values["says"])

    shell.app.push_screen(
        Form(
            "Save as a golden",
            [Blank("says", "The agent must say", spec_golden.suggest_phrase(result))],
            lambda values: _save(shell, result.agent, golden_from(values)),
            lines=[line(_NO_TOOL)],
            check=golden_from,
        )
    )


def _save(shell: Shell, agent: str, golden: Json, *, overwrite: bool = False) -> None:
    path = spec_golden.golden_path(agents_of(shell).project, agent, golden)
    try:
        is_written = spec_golden.save_golden(path, golden, overwrite=overwrite)
    except WouldOverwrite:
        words = f"{shell.short(path)} is there already, and says something else."
        answer = Answer("y", "Replace it", lambda: _save(shell, agent, golden, overwrite=True))
        shell.app.push_screen(Dialog("Replace the golden?", [line(words)], [answer]))
        return
    if is_written:
        shell.say(f"Saved {shell.short(path)}: {listed(demands_of(golden))}.", "good")
    else:
        shell.say(f"{shell.short(path)} says this already.")
