"""The key, its colleagues, and the agents that are running."""

from typing import NotRequired

from typing_extensions import TypedDict


class WhoAmI(TypedDict):
    org: str
    key_id: str
    slug: NotRequired[str | None]
    label: NotRequired[str | None]
    env: NotRequired[str | None]
    scopes: NotRequired[list[str]]
    subject: NotRequired[str | None]
    name: NotRequired[str | None]
    production: NotRequired[bool]


class Member(TypedDict):
    id: str
    name: NotRequired[str | None]
    email: NotRequired[str | None]


class Members(TypedDict):
    members: list[Member]


class RunningAgent(TypedDict):
    slug: str


class RunningAgents(TypedDict):
    agents: list[RunningAgent]
