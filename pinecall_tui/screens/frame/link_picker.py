"""`ctrl+o`: open one of the things that the row under the cursor names."""

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.targets import Target
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.dialogs import Picker


def link_picker(below: Frame) -> Picker[Target]:
    options: list[tuple[Target, list[Span]]] = [
        (target, [(words, "plain")]) for words, target in below.links()
    ]
    if not options:
        raise Problem("Nothing under the cursor leads to another screen.")
    return Picker("Go to", options, below.context.open, verb="Open")
