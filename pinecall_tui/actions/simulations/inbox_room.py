"""A simulation that breaks a judge leaves a case, but not in the places kept for real calls."""

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.text import count
from pinecall_tui.models.cases.case import PENDING

KEPT_FOR_REAL_CALLS = 10
REMOVED = f"Its case was removed: the inbox's last {KEPT_FOR_REAL_CALLS} places are for real calls"


def why_crowded(session: Session, agent: str, more: int) -> str | None:
    """None while that many more cases would leave the real calls their places."""
    waiting = gateway.cases.list_cases(session.gateway, agent=agent, status=PENDING)
    if waiting.pending + more <= waiting.cap - KEPT_FOR_REAL_CALLS:
        return None
    return (
        f"{agent} has {count(waiting.pending, 'case')} waiting, and at {waiting.cap} the gateway "
        f"drops real calls' cases. A simulation's case is removed if it would take one of the "
        f"last {KEPT_FOR_REAL_CALLS} places."
    )
