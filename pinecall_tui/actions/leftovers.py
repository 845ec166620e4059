"""What a killed process of ours left undone. `sync` and the app's start finish it."""

from contextlib import suppress

from pinecall_tui.actions.cases import throwaway
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.write import finish_saves
from pinecall_tui.core.errors import Problem
from pinecall_tui.project.base_copies import remove_abandoned_copies


def finish_leftovers(session: Session) -> list[str]:
    """Sentences that the user must see."""
    # An agent that ran in one may have written down what callers said.
    remove_abandoned_copies()
    with suppress(Problem):  # the marks stay for the next time
        throwaway.sweep(session)
    return finish_saves(session)
