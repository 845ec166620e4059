"""The keys of a spec. The reader knows these and no others, and the JSON Schema is made of them."""

from pinecall_tui.core.text import Json
from pinecall_tui.models.specs.spec import (
    DEFAULT_JUDGE_TIMEOUT_S,
    DEFAULT_MAX_TURNS,
    DEFAULT_TIMEOUT_S,
)

MODES = ("text", "voice", "chat")
# We read `007` and `no` as text, where an editor's YAML sees a number and a boolean.
_TEXT = ["string", "number", "boolean"]


def _text(description: str) -> Json:
    return {"description": description, "type": _TEXT}


def _timeout(what: str, default_s: float) -> Json:
    return {
        "description": f"The wait for {what}, such as 45s, 2m or 1500ms.",
        "type": ["string", "number"],
        "pattern": r"^[0-9]",
        "default": f"{default_s:g}s",
    }


JUDGE_KEYS: dict[str, Json] = {
    "provider": _text("Whose model it is, such as anthropic or openai."),
    "model": _text("The model's name. Each provider has a default."),
    "maxTurns": {
        "description": "How many lines the judge may say.",
        "type": "integer",
        "minimum": 1,
        "default": DEFAULT_MAX_TURNS,
    },
    "timeout": _timeout("each of the judge's answers", DEFAULT_JUDGE_TIMEOUT_S),
}
KEYS: dict[str, Json] = {
    "$schema": _text("Where your editor finds this schema."),
    "agent": _text("The agent's slug. It is required, unless --agent is given."),
    "workflow": {
        "description": "The steps in plain words, as text or as a list.",
        "type": ["string", "array"],
        "minLength": 1,
        "minItems": 1,
    },
    "description": _text("A title."),
    "timeout": _timeout("each of the agent's replies", DEFAULT_TIMEOUT_S),
    "judge": {
        "description": "The model that plays the caller and judges: provider/model, or its keys.",
        "type": ["string", "object"],
        "properties": JUDGE_KEYS,
        "additionalProperties": False,
    },
    "mode": {"description": "A voice spec is played only with --in-writing.", "enum": [*MODES]},
    **{
        key: {"description": "For voice specs. It has no effect here."}
        for key in ("voice", "stt", "language", "greeting", "detectTurnEnd")
    },
}


def spec_schema() -> Json:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A spec",
        "type": "object",
        "properties": KEYS,
        "required": ["workflow"],
        "additionalProperties": False,
    }
