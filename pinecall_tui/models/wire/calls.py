"""Calls as the gateway lists them."""

from typing import NotRequired

from typing_extensions import TypedDict

from pinecall_tui.models.wire.checks import Unchecked
from pinecall_tui.models.wire.log import Cost


class CallScore(TypedDict, total=False):
    passed: bool | None
    reason: str | None


class Contact(TypedDict, total=False):
    id: str | None
    name: str | None
    phone: str | None


_From = TypedDict("_From", {"from": Unchecked[str | None]}, total=False)


class SessionRow(_From):
    call: str
    agent: str
    live: NotRequired[bool]
    started_at: NotRequired[float | None]
    score: NotRequired[CallScore | None]
    last_seq: NotRequired[Unchecked[int]]
    channel: NotRequired[Unchecked[str | None]]
    direction: NotRequired[Unchecked[str | None]]
    to: NotRequired[Unchecked[str | None]]
    caller: NotRequired[Unchecked[Contact | None]]
    ended_at: NotRequired[Unchecked[float | None]]
    end_reason: NotRequired[Unchecked[str | None]]
    outcome: NotRequired[Unchecked[str | None]]
    cost: NotRequired[Unchecked[Cost | None]]


class CallSettings(TypedDict):
    config_version: int | None


class SessionPage(TypedDict):
    calls: list[SessionRow]
    total: NotRequired[int | None]
    next: NotRequired[str | None]
