"""Personas, and the simulations that they made."""

from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from pinecall_tui.core.text import Json
from pinecall_tui.models.wire.checks import CheckedAs, Unchecked


class ProposedPersona(TypedDict):
    name: str
    goal: str
    style: str
    facts: NotRequired[dict[str, str]]
    expects: NotRequired[list[str]]
    tags: NotRequired[list[str]]
    about: NotRequired[Unchecked[str]]
    behavior: NotRequired[Unchecked[Json]]


class SavedFields(TypedDict, total=False):
    owner: Unchecked[str]
    on: Unchecked[bool]
    summary: Unchecked[str | None]
    author: Unchecked[str | None]
    set_at: Unchecked[float | None]
    state: Unchecked[Json]
    llm: Unchecked[str | None]
    tts: Unchecked[str | None]
    voice: Unchecked[str | None]


class PersonaRow(ProposedPersona, SavedFields):
    pass


class PersonasReply(TypedDict):
    personas: list[PersonaRow]


class GeneratedReply(TypedDict):
    personas: list[ProposedPersona]
    evals: int
    cost_usd: float


class NamedPersona(TypedDict):
    name: str


class GroupPersonas(TypedDict):
    personas: Annotated[list[ProposedPersona], CheckedAs(list[NamedPersona])]


class SimulationScore(TypedDict):
    judged: int
    passed: bool
    reason: NotRequired[Unchecked[str | None]]


class SimulationRow(TypedDict):
    call: str
    started_at: float
    score: NotRequired[SimulationScore | None]
    cost_usd: NotRequired[float | None]
    persona: NotRequired[Unchecked[str | None]]
    ended_at: NotRequired[Unchecked[float | None]]
    end_reason: NotRequired[Unchecked[str | None]]
    turns: NotRequired[Unchecked[int]]
    caller_cost_usd: NotRequired[Unchecked[float]]


class SimulationsReply(TypedDict):
    runs: list[SimulationRow]
