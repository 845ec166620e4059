"""Changing a corner: what takes effect is shown, and written on a yes."""

from collections.abc import Callable

from pinecall_tui.actions.groups.hand_over import naming_its_fixes
from pinecall_tui.actions.settings import edit
from pinecall_tui.actions.settings import write as writing
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.versions import (
    CORNER_NAMES,
    PRODUCTION,
    TEAM,
    YOURS,
    Change,
    Corner,
)
from pinecall_tui.screens.frame.context import AppContext, catching, throw
from pinecall_tui.views.lines import line, paragraphs
from pinecall_tui.views.settings import change_heading, change_lines
from pinecall_tui.widgets.dialogs import Answer, Dialog

_WHO_IS_AFFECTED = {
    YOURS: line(("Only your own sandbox calls change.", "muted")),
    TEAM: line(("CI and your colleagues run on this. Production is not touched.", "muted")),
    PRODUCTION: line(("Real callers get this from their next call.", "bad")),
}


def ask_to_push(
    context: AppContext, agent: str, target: str = TEAM, *, source: str = YOURS
) -> None:
    """Copy the source's own knobs onto the target's."""
    if reason := edit.why_not_write(context.session, target):
        raise Problem(reason)
    title = f"Push {CORNER_NAMES[source]} to {CORNER_NAMES[target]}?"
    context.work(
        f"Reading the settings of {agent}",
        lambda: naming_its_fixes(
            context.session,
            edit.plan_push(edit.read_corner(context.session, agent, target), source),
        ),
        lambda change: ask_to_write(context, title, change, verb="Push"),
    )


def ask_to_write(
    context: AppContext,
    title: str,
    change: Change,
    *,
    verb: str = "Save",
    then: Callable[[], object] | None = None,
) -> None:
    """Production takes `y`, so that an Enter typed ahead cannot reach it."""
    writing.check(context.session, change)
    corner = change.corner
    heading = [*change_heading(change, context.session.name_of), _WHO_IS_AFFECTED[corner.name]]
    key, label = ("y", f"{verb} in production") if corner.name == PRODUCTION else ("enter", verb)
    answer = Answer(key, label, then or (lambda: write(context, change)))
    context.app.push_screen(Dialog(title, paragraphs(heading, change_lines(change)), [answer]))


def write(
    context: AppContext,
    change: Change,
    *,
    saved: Callable[[], object] = lambda: None,
    refused: Callable[[Problem], object] = throw,
) -> None:
    def done(corner: Corner) -> None:
        saved()
        context.say(f"Saved as v{corner.version.number} of {corner.title}.", "good")

    doing = f"Saving {change.corner.title} of {change.corner.agent}"
    context.work(
        doing, lambda: writing.write(context.session, change), done, catching(Problem, refused)
    )
