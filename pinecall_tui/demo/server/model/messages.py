"""Reading a chat completion request, and the two kinds of answer."""

import re
from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]
YES = r"\b(yes|go ahead|please do|sí)\b"


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any]


Answer = str | ToolCall


def find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return " ".join(part.get("text", "") for part in content)


def texts_of(messages: list[Message], *roles: str) -> list[str]:
    return [text_of(message) for message in messages if message["role"] in roles]
