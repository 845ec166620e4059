"""The JSON Schema of a golden's file, made of the shapes that check it."""

from pydantic.json_schema import GenerateJsonSchema

from pinecall_tui.core.text import Json
from pinecall_tui.project.shapes.golden import STEP_KINDS, Golden, OlderTurns

# What an editor shows beside each field.
_DESCRIPTIONS = {
    "$schema": "Where your editor finds this schema.",
    "name": "Its name. A golden with none takes its file's.",
    "state": "The agent's fields as the call opens.",
    "memory": "Facts that are remembered about the caller.",
    "today": "The date that the agent takes for today.",
    "promoted_from": "The call that this golden was made of.",
    "turns": "What the caller says, and the backend's events, in order.",
    "expect": "Checks on the whole call.",
    "input": "The older form of turns: the caller's lines.",
    "events": "The older form of a turn's event.",
    "after_turn": "How many of the caller's lines come before the event.",
    "say": "The caller's line.",
    "event": "An event from your backend.",
    "data": "What the event carries.",
    "then": "What the agent must do after this line, in order.",
    "tool": "The agent calls this tool.",
    "args": "Arguments that the tool must get.",
    "within_ms": "The longest that it may take, in milliseconds.",
    "no_tool": "The agent does not call this tool.",
    "reply": "Checks on the agent's reply.",
    "end": "Who ends the call.",
    "nothing_else": "The agent does nothing more in this turn.",
    "intent": "What the reply must mean, which a judge decides.",
    "says": "The agent says each of these phrases.",
    "says_any": "The agent says at least one of these phrases.",
    "not": "The agent says none of these phrases.",
    "tools": "The agent calls each of these tools.",
    "not_tools": "The agent calls none of these tools.",
    "judges": "Each of these judges must hold.",
    "grounded": "The agent states no fact that the call did not carry.",
    "register": "How the agent addresses the caller in Spanish.",
}


class _GoldenFile(OlderTurns, Golden):
    pass


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def golden_schema() -> Json:
    """In draft 7, the newest that every editor reads."""
    golden = _GoldenFile.model_json_schema(schema_generator=_Untitled)
    shapes = {"Golden": golden, **golden.pop("$defs")}
    for shape in shapes.values():
        del shape["title"]
        for name, field in shape["properties"].items():
            field["description"] = _DESCRIPTIONS[name]
    del golden["required"]  # its name
    for name in OlderTurns.model_fields:
        golden["properties"][name]["deprecated"] = True
    # The rules that the shapes keep in validators.
    shapes["Turn"]["oneOf"] = [_with_value(name) for name in ("say", "event")]
    shapes["Step"]["oneOf"] = [_with_value(kind) for kind in STEP_KINDS]
    shapes["Step"]["dependencies"] = {"args": ["tool"], "within_ms": ["tool"]}
    reference = {"$ref": "#/$defs/Golden"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A golden, or a list of goldens",
        "anyOf": [reference, {"type": "array", "items": reference, "minItems": 1}],
        "$defs": shapes,
    }


def _with_value(name: str) -> Json:
    return {"required": [name], "properties": {name: {"not": {"type": "null"}}}}
