"""The week's tools, slow turns and versions. Each reply is cut down to what quotes no caller."""

from typing import cast

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.today import (
    ActiveAgents,
    SavedVersion,
    SavedVersions,
    SlowTurnRow,
    SlowTurnsReply,
    ToolRow,
    ToolsReply,
)

AGENTS = Route("GET", "/v1/insights", ActiveAgents, query=("days",), timeout_s=60)
TOOLS = Route("GET", "/v1/insights/tools", ToolsReply, query=("days", "agent"), timeout_s=60)
SLOW_TURNS = Route(
    "GET", "/v1/insights/slow", SlowTurnsReply, query=("days", "agent", "limit"), timeout_s=60
)
VERSIONS = Route(
    "GET", "/v1/insights/drift", SavedVersions, query=("agent", "before"), timeout_s=60
)


def active_agents(gateway: Gateway, days: int) -> list[str]:
    """Those that had calls, whether or not they are running now."""
    return [agent["slug"] for agent in gateway.ask(AGENTS, days=days)["agents"]]


def read_tools(gateway: Gateway, agent: str, days: int) -> list[ToolRow]:
    """A tool's error may quote the caller, so only its call is kept."""
    rows: list[ToolRow] = []
    for tool in gateway.ask(TOOLS, days=days, agent=agent)["tools"]:
        rows.append({"name": tool["name"], "ran": tool["ran"], "failed": tool["failed"]})
        if error := tool.get("last_error"):
            rows[-1]["last_error"] = {"call": error["call"], "at": error["at"]}
    return rows


def read_slow_turns(gateway: Gateway, agent: str, days: int, limit: int) -> list[SlowTurnRow]:
    """The slowest first, without the caller's name. Only spoken turns have a caller's wait."""
    turns = gateway.ask(SLOW_TURNS, days=days, agent=agent, limit=limit)["turns"]
    fields = SlowTurnRow.__annotations__
    return [cast(SlowTurnRow, {name: turn.get(name) for name in fields}) for turn in turns]


def versions_since(gateway: Gateway, agent: str, day: str) -> list[SavedVersion]:
    """With those that ran on that day or today. Unlike the history, any role may read it."""
    return gateway.ask(VERSIONS, agent=agent, before=day)["versions"]
