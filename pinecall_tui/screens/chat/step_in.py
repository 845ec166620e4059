"""Opening the chat at a turn of a call or a case, from what the cache has of it."""

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls import Call
from pinecall_tui.models.cases import Case
from pinecall_tui.models.chat import script_of_call, script_of_case
from pinecall_tui.screens.agents.picker import WHY_NO_AGENT, chosen_agent
from pinecall_tui.screens.chat.screen import ChatScreen
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.inbox import case_of_call


def step_in(context: AppContext, source: Call | Case, seq: int | None) -> None:
    """At the entry under the cursor. With none, at the cited turn."""
    if isinstance(source, Case):
        script = script_of_case(source, cached_call(context.store, source.source_call))
    elif case := case_of_call(context.store, source.id):
        script = script_of_case(case, source)
    elif agent := source.agent or chosen_agent(context):
        script = script_of_call(source, agent)
    else:
        raise Problem(WHY_NO_AGENT)
    opening = script.opening(None if seq is None else script.turn_at(seq))
    context.app.push_screen(ChatScreen(context, opening))
