"""Opening the chat at a turn of a call or a case. A call that is not cached is read in the chat."""

from functools import partial

from pinecall_tui.actions.chat.find_opening import opening_at, read_opening
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.screens.chat.screen import ChatScreen
from pinecall_tui.screens.frame.context import AppContext


def step_in(context: AppContext, source: Call | Case | CallTarget | None, seq: int | None) -> None:
    """At the entry under the cursor, else at the cited turn. With no source, it is a plain chat."""
    session = context.session
    if source is None:
        screen = ChatScreen(context, None)
    elif isinstance(source, Call):
        screen = ChatScreen(context, partial(opening_at, session, source, seq))
    else:
        screen = ChatScreen(context, partial(read_opening, session, source))
    context.app.push_screen(screen)
