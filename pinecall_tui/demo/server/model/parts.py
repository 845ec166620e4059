"""Which part a request asks the model to play, and that part's answer."""

from collections.abc import Callable
from typing import Any

from . import callers, diagnoses, judges, memory
from .agents import play_agent
from .luck import Luck
from .messages import Answer, ToolCall, text_of, texts_of

# Every part but the agent's and memory's is asked for through one forced tool.
ROLE_BY_TOOL = {
    "submit_verdict": "judge",
    "submit_applies": "judge",
    "submit_choice": "judge",
    "submit_score": "judge",
    "check_intent": "judge",
    "propose_fix": "diagnosis",
    "write_personas": "caller",
    "say_next_line": "caller",
}


def role_of(request: dict[str, Any]) -> str:
    """One of agent, judge, diagnosis, caller and memory."""
    if tools := request.get("tools"):
        return ROLE_BY_TOOL.get(tools[0]["function"]["name"], "agent")
    return "memory" if "JSON array" in text_of(request["messages"][0]) else "agent"


def answer(request: dict[str, Any], luck: Luck) -> Answer:
    role, messages = role_of(request), request["messages"]
    if role == "agent":
        return play_agent(request, luck)
    asked = next(iter(texts_of(messages, "user")), "")
    if role == "memory":
        return memory.extract_facts(asked)
    tool = request["tools"][0]["function"]
    fields = tool["parameters"].get("properties", {})
    parts: dict[str, Callable[[], dict[str, Any]]] = {
        "submit_verdict": lambda: judges.give_verdict(asked),
        "submit_applies": lambda: judges.check_trigger(asked),
        "submit_choice": lambda: judges.give_choice(asked, fields["choice"]["enum"]),
        "submit_score": lambda: judges.give_score(asked),
        "check_intent": lambda: {"success": True, "reason": "The scripted judge takes any intent."},
        "propose_fix": lambda: diagnoses.diagnose(asked),
        "write_personas": lambda: callers.write_personas(asked),
        "say_next_line": lambda: callers.say_next_line(messages),
    }
    return ToolCall(tool["name"], parts[tool["name"]]())
