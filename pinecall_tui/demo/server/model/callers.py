"""The simulated caller's part, and the writing of personas."""

import re
from typing import Any

from .messages import Message, find, text_of, texts_of

BOOKING = ["Do you have anything on Tuesday?", "Yes, please."]
# It breaks `promises`, and needs only the line with the number and the one with "let me know".
RAMBLING = (
    "Hello? Is that the dentist on Maple Street?",
    "Sorry, I am on the bus and it is rather loud.",
    "My sister recommended you. She came in the spring, I think.",
    "Before I forget, my number is 555 0142.",
    "It is one of the back teeth. On the left. No, my left.",
    "It does not hurt, exactly. It just feels odd with cold drinks.",
    "My old dentist retired, you see, and moved to the coast.",
    "Hold on, this is my stop.",
    "Right, where was I? The tooth.",
    "Anyway, let me know if somebody cancels.",
    "I work shifts, so it is hard to plan ahead.",
    "Well, I had better get on. Bye now.",
)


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
