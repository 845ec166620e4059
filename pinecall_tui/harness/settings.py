"""Reading and changing an agent's settings."""

from pinecall_tui.core.errors import GatewayProblem
from pinecall_tui.core.identity import SANDBOX
from pinecall_tui.core.settings import TEAM, YOURS, differing_knobs
from pinecall_tui.core.text import listed
from pinecall_tui.harness.session import Session


def team_differs(session: Session, agent: str) -> str | None:
    """What to say after a green run on your corner. None when CI would run on the same."""
    from pinecall_tui.gateway.settings import read_settings

    if session.identity.lacks("pipeline", "words") or session.identity.barred_from(SANDBOX):
        return None
    try:
        settings = read_settings(session.home_gateway.in_env(SANDBOX), agent)
    except GatewayProblem:  # an aside must not cost the user the run's result
        return None
    knobs = differing_knobs(settings.in_effect(YOURS), settings.in_effect(TEAM))
    if not knobs:
        return None
    return (
        f"CI runs on the team's settings, which differ from yours in {listed(knobs)}. "
        f"Hand yours over with `pinecall-tui agent push --team --agent {agent}`."
    )
