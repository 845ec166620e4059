"""What a running agent declares."""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class ToolRow(TypedDict):
    name: str
    # A JSON schema.
    parameters: dict[str, Any]
    side_effect: NotRequired[str]


class AttachedBase(TypedDict):
    base: str
    # How many passages a turn gets, and the score below which one is dropped.
    k: NotRequired[int]
    min_score: NotRequired[float | None]


class Declaration(TypedDict, total=False):
    tools: list[ToolRow]
    # Each event, with who may send it.
    events: dict[str, list[str]]
    bases: list[AttachedBase]
