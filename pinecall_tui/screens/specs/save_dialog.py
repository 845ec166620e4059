"""Saving a spec's conversation as a golden, asking only what must be asked."""

from collections.abc import Callable

from pinecall_tui.actions.specs import to_golden
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.specs.spec import SpecResult
from pinecall_tui.project.goldens import WouldOverwrite
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.cases.golden import demands_of
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.form import Blank, Form

_NO_TOOL = (
    "No tool ran, so only the agent's words can be checked. Keep the few that any good answer "
    "would have: a model words the rest differently each time."
)


def save_as_golden(context: AppContext, result: SpecResult) -> None:
    if to_golden.has_tool_checks(result):
        _save(context, result.agent, to_golden.golden_of(result))
        return

    def golden_from(values: dict[str, str]) -> Json:
        return to_golden.golden_of(result, values["says"])

    form: Form = Form(
        "Save as a golden",
        [Blank("says", "The agent must say", to_golden.suggest_phrase(result))],
        lambda values: _save(context, result.agent, golden_from(values), form.drop_draft),
        lines=[line(_NO_TOOL)],
        check=golden_from,
        subject=(result.file, result.started_at),
        quotes=Quotes({result.call: None}) if result.call else None,
    )
    context.app.push_screen(form)


def _save(
    context: AppContext,
    agent: str,
    golden: Json,
    saved: Callable[[], object] = lambda: None,
    *,
    overwrite: bool = False,
) -> None:
    path = to_golden.golden_path(context.session.project, agent, golden)
    try:
        is_written = to_golden.save_golden(path, golden, overwrite=overwrite)
    except WouldOverwrite:
        words = f"{context.short(path)} is there already, and says something else."
        answer = Answer(
            "y", "Replace it", lambda: _save(context, agent, golden, saved, overwrite=True)
        )
        context.app.push_screen(Dialog("Replace the golden?", [line(words)], [answer]))
        return
    saved()
    if is_written:
        context.say(f"Saved {context.short(path)}: {listed(demands_of(golden))}.", "good")
    else:
        context.say(f"{context.short(path)} says this already.")
