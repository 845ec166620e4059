"""What the gateway takes as a test of memory or retrieval. An error names its field."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from pinecall_tui.core.text import listed
from pinecall_tui.project.shapes.golden import Phrase, Shape


def _check_turn(turn: Any) -> Any:
    if not (isinstance(turn, list) and len(turn) == 2):
        raise ValueError('must be a speaker and a line, like ["caller", "Hello"]')
    # The gateway takes any other word for the agent, whose lines teach memory nothing.
    if turn[0] not in ("caller", "agent"):
        raise ValueError(f'has the speaker {turn[0]!r}, which must be "caller" or "agent"')
    return turn


def _check_call(turns: list[list[str]]) -> list[list[str]]:
    if not any(speaker == "caller" for speaker, _ in turns):
        raise ValueError("has no line of the caller's, so there is nothing to remember")
    return turns


def _check_not_empty(phrases: list[str]) -> list[str]:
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
        if isinstance(written, dict) and (
            unknown := [name for name in written if name not in known]
        ):
            raise ValueError(
                f'has "{unknown[0]}", but the fields of {cls.noun} are {listed(known)}'
            )
        return written


class Question(MemoryShape):
    noun = "a question"
    holds: list[Phrase]
    asks: Phrase
    expects: Annotated[list[Phrase], AfterValidator(_check_not_empty)]


def _as_list(written: Any) -> Any:
    return [written] if isinstance(written, str) else written


class DocsQuestion(MemoryShape):
    noun = "a question"
    asks: Phrase
    expects: Annotated[list[Phrase], BeforeValidator(_as_list), AfterValidator(_check_not_empty)]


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
        """A fact in `holds` is a check too: it must outlive the call."""
        if not (self.holds or self.plants or any(self.expect.model_dump().values())):
            raise ValueError("checks nothing: it has no expect, plants or holds")
        known_facts = set(self.holds)
        if absent := [fact for fact in self.expect.invalidates if fact not in known_facts]:
            raise ValueError(f"has {absent[0]!r} in expect.invalidates, but not in holds")
        return self
