"""Running the app, and reporting how it ended. Importing this loads Textual."""

import sys

from pinecall_tui import store
from pinecall_tui.app import HarnessApp
from pinecall_tui.core.config import load_config
from pinecall_tui.core.crash import crash_problem
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.screens.frame.launch_options import OPEN_THE_DEMO, LaunchOptions
from pinecall_tui.widgets.textual_patches import patch_terminal_input

# Sync's threads then yield to a key press within a millisecond rather than five.
_SWITCH_INTERVAL_S = 0.001
# As a shell reports a closed terminal.
_HUNG_UP = 129


def run_app(options: LaunchOptions) -> int | None:
    """The exit code, or None when the user asked for the demo instead."""
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    patch_terminal_input()
    app = HarnessApp(options, options.session.config if options.session else load_config())
    with app.catching_thread_errors():
        try:
            next_to_open = app.run()
        finally:
            if app.context:
                app.context.stop()
    if not sys.stdin.isatty():
        return _HUNG_UP  # the terminal was closed, and reading it failed for that reason
    if app.crash:
        raise app.crash if isinstance(app.crash, Problem) else crash_problem(app.crash)
    if next_to_open == OPEN_THE_DEMO:
        return None
    if context := app.context:
        _warn_of_unsent(len(context.decision_queue.left_behind()), "decision")
        _warn_of_unsent(len(store.labels.unsent(context.store)), "label")
    return app.return_code or 0


def _warn_of_unsent(number: int, noun: str) -> None:
    if number:
        print(
            f"{count(number, noun)} not on the gateway yet. "
            "Open the app again, or run `pinecall-tui sync`, to retry.",
            file=sys.stderr,
        )
