"""What a running agent declares."""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class ToolRow(TypedDict):
    name: str
    # A JSON schema.
    parameters: dict[str, Any]
    side_effect: NotRequired[str]


class Declaration(TypedDict, total=False):
    tools: list[ToolRow]
    # Each event, with who may send it.
    events: dict[str, list[str]]
