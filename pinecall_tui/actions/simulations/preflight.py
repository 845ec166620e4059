"""Before a simulation starts: what this key may do, who would answer, and what to warn of."""

from pinecall_tui import gateway
from pinecall_tui.actions.agents.find import find_process
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs.run import AgentProcess

TOOLS_RUN_FOR_REAL = (
    "Only the caller is simulated: the agent's tools run for real, "
    "and what they book, send or charge stays done."
)
_TOOLS_WARNING_KEY = "said that tools run for real"


def was_warned_about_tools(session: Session) -> bool:
    return session.store.fetched_at(_TOOLS_WARNING_KEY, session.env) is not None


def remember_tools_warning(session: Session) -> None:
    session.store.mark_fetched(_TOOLS_WARNING_KEY, session.env)


def why_not_simulate(session: Session) -> str | None:
    return session.identity.barred_from(session.env) or session.identity.lacks("evals")


def why_not_listen(session: Session) -> str | None:
    lack = session.identity.lacks("supervise")
    return lack and f"This key may not listen to a live call. {lack.replace('This key', 'It')}"


def why_not_stop(session: Session) -> str | None:
    lack = session.identity.lacks("supervise")
    return lack and f"This key may not end a call, so it plays on. {lack.replace('This key', 'It')}"


def answering_process(session: Session, agent: str) -> AgentProcess:
    """The process that a simulation would reach: yours if it takes calls, else the team's."""
    try:
        corners = gateway.apps.corners_taking_calls(session.gateway, agent)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        corners = set()
    is_yours = session.env == SANDBOX and session.identity.subject in corners
    if is_yours or None in corners:
        return find_process(session, agent, team=not is_yours)
    may_start = session.env == SANDBOX and not session.identity.is_token
    raise Problem(
        f"No process takes your calls to {agent} in {session.env}. Start one with "
        + ("`simulate --local` in its project, or with " if may_start else "")
        + "`pinecall start`."
    )
