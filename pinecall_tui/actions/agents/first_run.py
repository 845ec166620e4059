"""An agent that has never connected. The gateway refuses every route that names it until then."""

import re
from collections.abc import Callable

from pinecall_tui.actions import agents
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.identity import SANDBOX

_NO_SUCH_AGENT = re.compile(r"no agent (\S+) in this org")


def unregistered_agent(session: Session, problem: Problem) -> str | None:
    """The project's agent that this refusal is about. Any other unknown name may be a typo."""
    if not (isinstance(problem, Refused) and problem.status == 404):
        return None
    found = _NO_SUCH_AGENT.match(problem.detail)
    return found[1] if found and found[1] in session.project.agents() else None


def explain_refusal(session: Session, problem: Problem) -> str:
    if agent := unregistered_agent(session, problem):
        return f"{agent} has never connected to the gateway: run `pinecall-tui test` to start it."
    return str(problem)


def register_agent(
    session: Session, refusal: Refused, on_start: Callable[[str], object] = lambda agent: None
) -> None:
    """Start the agent once, so that the request can be sent again. Other refusals are raised."""
    if (agent := unregistered_agent(session, refusal)) is None:
        raise refusal
    try:
        with agents.pool.AgentPool(session, on_start=on_start) as pool:
            # Production knows an agent that the sandbox has seen. This process takes no calls.
            pool.process_for(agent, SANDBOX)
    except Problem as problem:
        raise Problem(f"{agent} has never connected to the gateway. {problem}") from None
