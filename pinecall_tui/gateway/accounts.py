"""Who the key is, its colleagues, and the agents that are running."""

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
    return {
        member["id"]: member.get("name") or member.get("email") or member["id"]
        for member in members
    }


def running_agents(gateway: Gateway) -> list[str]:
    """Only those that some process is running right now."""
    return sorted({agent["slug"] for agent in gateway.ask(AGENTS)["agents"]})
