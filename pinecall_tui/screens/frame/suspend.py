"""Lending the terminal to the user's own editor."""

from collections.abc import Callable
from typing import Any

from textual.app import App, SuspendNotSupported

from pinecall_tui.core.errors import Problem


def lend_terminal(app: App[Any], edit: Callable[[], object], instead: str) -> Problem | None:
    """What went wrong, if anything. `instead` is the next step where no editor can open."""
    try:
        # Textual does not take the terminal back if the block raises.
        with app.suspend():
            try:
                edit()
            except Problem as problem:
                return problem
            except KeyboardInterrupt:
                return Problem("The editor was interrupted, so nothing was written.")
    except SuspendNotSupported:
        return Problem(f"No editor can open here. {instead}")
    return None
