"""What Today reads besides the series. Callers' names and tools' errors are left out."""

from typing import NotRequired

from typing_extensions import TypedDict


class ActiveAgent(TypedDict):
    slug: str


class ActiveAgents(TypedDict):
    agents: list[ActiveAgent]


class ToolFailure(TypedDict):
    call: str
    at: float


class ToolRow(TypedDict):
    name: str
    ran: int
    failed: int
    last_error: NotRequired[ToolFailure | None]


class ToolsReply(TypedDict):
    tools: list[ToolRow]


class SlowTurnRow(TypedDict):
    call: str
    seq: int
    at: float
    e2e_s: float
    hears_s: NotRequired[float | None]
    thinks_s: NotRequired[float | None]
    tools_s: NotRequired[float | None]
    speaks_s: NotRequired[float | None]


class SlowTurnsReply(TypedDict):
    turns: list[SlowTurnRow]


class SavedVersion(TypedDict):
    version: int
    author: str
    set_at: float
    note: NotRequired[str | None]


class SavedVersions(TypedDict):
    versions: list[SavedVersion]


class AgentWeek(TypedDict):
    """Ours: those replies as they are cached, for one agent in one environment."""

    # Of the days that it was read for. While they stay the same, so does all the rest.
    digest: str
    tools: list[ToolRow]
    tools_today: list[ToolRow]
    slow_turns: list[SlowTurnRow]
    versions: list[SavedVersion]
