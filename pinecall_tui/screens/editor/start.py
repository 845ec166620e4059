"""Opening the editor, from any screen."""

from collections.abc import Callable
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.golden_sources import Source
from pinecall_tui.screens.frame.context import AppContext


def open_editor(
    context: AppContext, source: Source, on_saved: Callable[[Path], object] = lambda path: None
) -> None:
    """`on_saved` is told of each file that is saved."""
    raise Problem("The editor is being built.")
