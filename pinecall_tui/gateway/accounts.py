"""Who the key is, its colleagues, and the agents that are held."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire


class WhoAmI(Wire):
    org: str
    key_id: str
    slug: str | None = None
    label: str | None = None
    env: str | None = None
    scopes: list[str] = []
    subject: str | None = None
    name: str | None = None
    production: bool = False


class Member(Wire):
    id: str
    name: str | None = None
    email: str | None = None


class Members(Wire):
    members: list[Member]


class RunningAgent(Wire):
    slug: str


class RunningAgents(Wire):
    agents: list[RunningAgent]


WHOAMI = Route("GET", "/v1/whoami", WhoAmI)
MEMBERS = Route("GET", "/v1/members", Members)
AGENTS = Route("GET", "/v1/agents", RunningAgents)


def whoami(gateway: Gateway) -> Json:
    reply: Json = gateway.ask(WHOAMI)
    return reply


def member_names(gateway: Gateway) -> dict[str, str]:
    """Needs the `team` scope."""
    members = gateway.ask(MEMBERS)["members"]
    return {one["id"]: one.get("name") or one.get("email") or one["id"] for one in members}


def running_agents(gateway: Gateway) -> list[str]:
    """Only those that some process holds right now."""
    return sorted({one["slug"] for one in gateway.ask(AGENTS)["agents"]})
