"""The simulated caller's part, and the writing of personas."""

import re
from typing import Any

from .messages import Message, find, text_of, texts_of

BOOKING = ["Do you have anything on Tuesday?", "Yes, please."]


def say_next_line(messages: list[Message]) -> dict[str, Any]:
    """The lines that the persona's goal quotes, in order. With none, it books a Tuesday."""
    goal = find(r"you want: (.*)", text_of(messages[0]))
    lines = re.findall(r'"([^"]+)"', goal[1] if goal else "") or BOOKING
    turn = len(texts_of(messages, "assistant"))
    if turn < len(lines):
        return {"line": lines[turn], "hanging_up": False}
    return {"line": "Thanks, bye.", "hanging_up": True}


def write_personas(request: str) -> dict[str, Any]:
    """As many as were asked for, who ask what the first caller in the request did."""
    heard, count = find(r"(?m)^#\d+ caller: (.*)", request), find(r"\d+", request)
    persona = {
        "about": "Knows what they want.",
        "goal": f'I ask "{heard[1] if heard else "Do you have anything on Monday?"}"',
        "style": "Short sentences.",
        "facts": {"name": "Sam"},
        "expects": ["The agent should answer truthfully."],
        "tags": ["scripted"],
    }
    numbers = range(2, int(count[0]) + 1) if count else ()
    names = ["brisk-caller", *(f"brisk-caller-{number}" for number in numbers)]
    return {"personas": [{"name": name, **persona} for name in names]}
