"""Opening the editor, from any screen."""

from collections.abc import Callable
from pathlib import Path

from pinecall_tui.actions import goldens
from pinecall_tui.models.goldens.sources import Source
from pinecall_tui.screens.frame.context import AppContext


def open_editor(
    context: AppContext, source: Source, on_saved: Callable[[Path], object] = lambda path: None
) -> None:
    """`on_saved` is told of each file that is saved."""
    context.work(
        "Opening the editor",
        lambda: goldens.open_draft.open_draft(context.pool, source),
        lambda draft: context.app.push_screen(context.factory.editor(context, draft, on_saved)),
    )
