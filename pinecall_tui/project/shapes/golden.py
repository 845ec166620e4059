"""What the gateway takes as a golden, checked here so that an error names a file and a field."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import ErrorDetails

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, listed, suggestion
from pinecall_tui.models.cases.long_calls import MAX_TURNS

STEP_KINDS = ("tool", "no_tool", "reply", "end", "nothing_else")
_MESSAGES = {
    "list_type": "must be a list, in [ ]",
    "string_type": "must be text, in quotes",
    "dict_type": "must be an object, in { }",
    "model_type": "must be an object, in { }",
    "bool_type": "must be true or false",
    "int_type": "must be a whole number",
    "string_too_short": "must not be empty",
    "string_unicode": "is not valid Unicode",
    "missing": "is missing",
}


def _check_day(text: str) -> str:
    try:
        if date.fromisoformat(text).isoformat() == text:
            return text
    except ValueError:
        pass
    raise ValueError("must be a date, written like 2026-03-31")


def _check_line(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank, so the caller would say nothing")
    return text


def _check_phrase(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank, which checks nothing")
    if "\0" in text:
        raise ValueError("has the character \\u0000, which the gateway cannot take")
    return text


NonEmpty = Annotated[str, Field(min_length=1)]
# For the JSON Schema, which cannot see into a validator.
_NOT_BLANK = WithJsonSchema({"type": "string", "pattern": r"\S"})
_DAY = WithJsonSchema({"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$", "format": "date"})
CallerLine = Annotated[NonEmpty, AfterValidator(_check_line), _NOT_BLANK]
Phrase = Annotated[str, AfterValidator(_check_phrase), _NOT_BLANK]
Milliseconds = Annotated[int, Field(gt=0)]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class Phrases(Shape):
    says: list[Phrase] = []
    says_any: list[Phrase] = []
    never: list[Phrase] = Field([], alias="not")


class Reply(Phrases):
    intent: Phrase | None = None
    within_ms: Milliseconds | None = None


class Step(Shape):
    tool: Phrase | None = None
    args: Json | None = None
    within_ms: Milliseconds | None = None
    no_tool: Phrase | None = None
    reply: Reply | None = None
    end: Literal["caller", "agent", "supervisor", "platform"] | None = None
    nothing_else: Literal[True] | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = [kind for kind in STEP_KINDS if kind in self.model_fields_set]
        if len(kinds) != 1 or getattr(self, kinds[0]) is None:
            raise ValueError(f"must have exactly one of {listed(STEP_KINDS, 'or')}")
        if self.tool is None and len(self.model_fields_set) > 1:
            raise ValueError("takes args and within_ms only beside tool")
        return self


class Event(Shape):
    name: str
    data: Json = {}


class Turn(Shape):
    say: CallerLine | None = None
    event: Event | None = None
    then: list[Step] = []

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if (self.say is None) == (self.event is None):
            raise ValueError("must have either say or event")
        if self.event and self.then:
            raise ValueError("is an event, which takes no then: move it to the next say")
        return self


class Expect(Phrases):
    tools: list[Phrase] = []
    not_tools: list[Phrase] = []
    judges: list[Phrase] = []
    grounded: bool = False
    form_of_address: Literal["tu", "usted"] | None = Field(None, alias="register")


class GoldenHeader(Shape):
    name: NonEmpty
    state: Json = {}
    memory: list[str] = []
    today: Annotated[str, AfterValidator(_check_day), _DAY] | None = None
    promoted_from: str | None = None
    # For editors. It is never sent.
    json_schema: str | None = Field(None, alias="$schema")


class Golden(GoldenHeader):
    turns: list[Turn] = Field([], max_length=MAX_TURNS)
    expect: Expect = Field(default_factory=lambda: Expect.model_validate({}))


class OlderEvent(Event):
    after_turn: Annotated[int, Field(ge=0)] = 0


class OlderTurns(Shape):
    input: list[CallerLine] = []
    events: list[OlderEvent] = []


_SHAPE_OF_FIELD: dict[str, type[Shape]] = {
    "turns": Turn,
    "then": Step,
    "reply": Reply,
    "event": Event,
    "events": OlderEvent,
    "expect": Expect,
}


def check_shape(shape: type[Shape], value: Any, where: str) -> None:
    try:
        shape.model_validate(value)
    except ValidationError as error:
        # A misspelt field explains the missing one beside it.
        details = error.errors(include_url=False, include_input=False)
        problem = min(details, key=lambda detail: detail["type"] != "extra_forbidden")
        path = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in problem["loc"])
        raise Problem(f"{where}: {path[1:] or 'it'} {_explain(problem)}") from None


def _explain(problem: ErrorDetails) -> str:
    if problem["type"] == "extra_forbidden":
        *owners, name = (part for part in problem["loc"] if isinstance(part, str))
        fields = (_SHAPE_OF_FIELD[owners[-1]] if owners else Golden).model_fields
        known = [field.alias or own for own, field in fields.items()]
        hint = suggestion(name, known) or f" Remove it; the fields here are {listed(known)}."
        return f"is not a field.{hint}"
    if problem["type"] == "too_long":
        return f"has more than the limit of {MAX_TURNS}. Split the golden."
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"{_MESSAGES.get(problem['type'], message)}. Correct it."
