"""The processes that run agents."""

from typing import NotRequired

from typing_extensions import TypedDict


class AppOwner(TypedDict, total=False):
    holder: str | None
    name: str | None


class AppRow(TypedDict):
    app: str
    agents: list[str]
    host: NotRequired[str | None]
    holder: NotRequired[AppOwner | None]
    sdk: NotRequired[str | None]
    connected_at: NotRequired[float]


class AppStopped(TypedDict):
    app: str
    stopped: bool


class AppList(TypedDict):
    apps: list[AppRow]


class LineReply(TypedDict):
    holding: NotRequired[AppOwner | None]
    waiting: list[AppOwner]
