"""What the gateway takes as a test of memory, checked so that a fault has a file and a field."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from pinecall_tui.core.text import listed
from pinecall_tui.project.golden_shape import Phrase, Shape


def _check_turn(turn: Any) -> Any:
    if not (isinstance(turn, list) and len(turn) == 2):
        raise ValueError('must be a speaker and a line, like ["caller", "Hello"]')
    # The gateway takes any other word for the agent, whose lines teach memory nothing.
    if turn[0] not in ("caller", "agent"):
        raise ValueError(f'has the speaker {turn[0]!r}, which must be "caller" or "agent"')
    return turn


def _check_call(said: list[list[str]]) -> list[list[str]]:
    if not any(who == "caller" for who, _ in said):
        raise ValueError("has no line of the caller's, so there is nothing to remember")
    return said


def _check_filled(phrases: list[str]) -> list[str]:
    if not phrases:
        raise ValueError("is empty, which checks nothing")
    return phrases


Turn = Annotated[list[Phrase], BeforeValidator(_check_turn)]


class MemoryShape(Shape):
    noun: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_fields(cls, written: Any) -> Any:
        known = list(cls.model_fields)
        if isinstance(written, dict) and (unknown := [one for one in written if one not in known]):
            raise ValueError(
                f'has "{unknown[0]}", but the fields of {cls.noun} are {listed(known)}'
            )
        return written


class Question(MemoryShape):
    noun = "a question"
    holds: list[Phrase]
    asks: Phrase
    expects: Annotated[list[Phrase], AfterValidator(_check_filled)]


class Expected(MemoryShape):
    noun = "expect"
    writes: list[Phrase] = []
    never: list[Phrase] = []
    never_says: list[Phrase] = []
    invalidates: list[Phrase] = []


class ExtractionCase(MemoryShape):
    noun = "an extraction case"
    name: Phrase
    said: Annotated[list[Turn], AfterValidator(_check_call)]
    holds: list[Phrase] = []
    plants: list[Phrase] = []
    channel: Literal["phone", "web", "whatsapp"] = "phone"
    expect: Expected = Field(default_factory=lambda: Expected.model_validate({}))

    @model_validator(mode="after")
    def _can_break(self) -> Self:
        """A held fact is a check too: it must outlive the call."""
        if not (self.holds or self.plants or any(self.expect.model_dump().values())):
            raise ValueError("checks nothing: it has no expect, plants or holds")
        held = set(self.holds)
        if absent := [one for one in self.expect.invalidates if one not in held]:
            raise ValueError(f"has {absent[0]!r} in expect.invalidates, but not in holds")
        return self
