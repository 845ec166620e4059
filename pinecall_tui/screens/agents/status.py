"""The state of the agents that the app has started, for the status bar and the output screen."""

from pinecall_tui.actions.agents.local_agent import AgentState, LocalAgent
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.views.lines import Span

# The state that most needs the user's attention is first.
_MARKS: dict[AgentState, Span] = {
    AgentState.FAILED: ("✗", "bad"),
    AgentState.EXITED: ("✗", "bad"),
    AgentState.STALE: ("!", "warn"),
    AgentState.STARTING: ("◌", "accent"),
    AgentState.READY: ("▶", "good"),
    AgentState.STOPPED: ("○", "muted"),
}


def agent_label(local: LocalAgent) -> str:
    return local.agent if local.env == SANDBOX else f"{local.agent} in {local.env}"


def state_span(local: LocalAgent, name: str = "") -> Span:
    state = local.state
    mark, role = _MARKS[state]
    return (" ".join(filter(None, (mark, name, state))), role)


def most_urgent(pool: AgentPool) -> LocalAgent | None:
    order = list(_MARKS)
    return min(pool.agents.values(), key=lambda local: order.index(local.state), default=None)


def status_spans(pool: AgentPool, *, is_named: bool) -> tuple[Span, ...]:
    """One agent's state, and how many others there are."""
    if (local := most_urgent(pool)) is None:
        return ()
    more = f" +{len(pool.agents) - 1}" * (len(pool.agents) > 1)
    return state_span(local, agent_label(local) if is_named else "agent"), (f"{more}  ", "muted")
