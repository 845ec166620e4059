"""Who the key is, its colleagues, and the agents that are held."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.accounts import Members, RunningAgents, WhoAmI

WHOAMI = Route("GET", "/v1/whoami", WhoAmI)
MEMBERS = Route("GET", "/v1/members", Members)
AGENTS = Route("GET", "/v1/agents", RunningAgents)


def whoami(gateway: Gateway) -> WhoAmI:
    return gateway.ask(WHOAMI)


def member_names(gateway: Gateway) -> dict[str, str]:
    """Needs the `team` scope."""
    members = gateway.ask(MEMBERS)["members"]
    return {one["id"]: one.get("name") or one.get("email") or one["id"] for one in members}


def running_agents(gateway: Gateway) -> list[str]:
    """Only those that some process holds right now."""
    return sorted({one["slug"] for one in gateway.ask(AGENTS)["agents"]})
