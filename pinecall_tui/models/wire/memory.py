"""Contacts' facts."""

from typing import NotRequired

from typing_extensions import TypedDict


class FactRow(TypedDict):
    id: NotRequired[str | None]
    text: str
    category: NotRequired[str | None]
    source: NotRequired[str | None]
    valid_from: float
    invalidated_at: NotRequired[float | None]


class FactHistory(TypedDict):
    facts: list[FactRow]


class CurrentRow(TypedDict):
    contact: str
    text: str


class CurrentReply(TypedDict):
    facts: list[CurrentRow]
    next: NotRequired[str | None]


class ForgottenReply(TypedDict):
    forgotten: int
