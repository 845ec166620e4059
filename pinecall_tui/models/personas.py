"""The callers that a model plays, and the simulations that they made."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, slug_of
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import doubt_in_ending
from pinecall_tui.models.wire.personas import (
    PersonaRow,
    ProposedPersona,
    SavedFields,
    SimulationRow,
)

LIBRARY = "pinecall"
MOST_GENERATED = 10
# The gateway has no field for a rule for hanging up. The caller's model reads the style.
_RULE_LEAD = "Hang up when "
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


@dataclass(frozen=True)
class Persona:
    name: str
    is_library: bool
    is_on: bool
    about: str
    goal: str
    # Without the rule for hanging up.
    style: str
    hangs_up_when: str
    facts: dict[str, str]
    expects: tuple[str, ...]
    tags: tuple[str, ...]
    wire: PersonaRow

    @classmethod
    def from_wire(cls, wire: PersonaRow) -> "Persona":
        style, rule = split_style(wire.get("style") or "")
        return cls(
            name=wire["name"],
            is_library=wire.get("owner") == LIBRARY and wire.get("set_at") is None,
            is_on=wire.get("on", True),
            about=wire.get("about") or "",
            goal=wire.get("goal") or "",
            style=style,
            hangs_up_when=rule,
            facts=wire.get("facts") or {},
            expects=tuple(wire.get("expects") or ()),
            tags=tuple(wire.get("tags") or ()),
            wire=wire,
        )

    @classmethod
    def from_proposal(cls, proposed: ProposedPersona) -> "Persona":
        return cls.from_wire({**SavedFields(), **proposed})

    @property
    def summary(self) -> str:
        return self.wire.get("summary") or self.about or self.goal


def own_first(wires: Iterable[PersonaRow]) -> list[Persona]:
    return sorted(map(Persona.from_wire, wires), key=lambda persona: persona.is_library)


def split_style(style: str) -> tuple[str, str]:
    before, _, last = style.rpartition("\n")
    return (before, last.removeprefix(_RULE_LEAD)) if last.startswith(_RULE_LEAD) else (style, "")


def merged(wire: Mapping[str, Any], changes: Json) -> Json:
    """A persona with some fields changed. In `facts` and `behavior`, None takes a key out."""
    whole = {**wire, **changes}
    for name in changes.keys() & {"facts", "behavior"}:
        both = (wire.get(name) or {}) | changes[name]
        whole[name] = {
            key: value
            for key, value in both.items()
            if value is not None or key not in changes[name]
        }
    if changes.keys() & {"style", "hangs_up_when"}:
        style, rule = split_style(wire.get("style") or "")
        style, typed_rule = split_style(changes.get("style", style))
        rule = " ".join(whole.pop("hangs_up_when", typed_rule or rule).split())
        whole["style"] = "\n".join(filter(None, [style, rule and _RULE_LEAD + rule]))
    return whole


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise Problem(
            f"{name!r} cannot name a persona. Use lower-case letters and digits joined by "
            f"hyphens, such as {slug_of(name) or 'price-checker'}."
        )
    return name


def parse_fact(text: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals and value):
        raise Problem(f"{text!r} is not a fact. Write NAME=VALUE, such as phone=555 0100.")
    return name, value


@dataclass(frozen=True)
class PastSimulation:
    call: str
    persona: str
    # When it started.
    when: float
    turns: int
    # The list says only that the judges passed a call: it is UNREAD until its log is looked at.
    outcome: Outcome
    # Why it broke; empty otherwise.
    reason: str
    # In dollars, the caller's part included. None when the gateway reports no cost.
    cost: float | None
    wire: SimulationRow

    @classmethod
    def from_wire(cls, wire: SimulationRow) -> "PastSimulation":
        score, cost = wire.get("score"), wire.get("cost_usd")
        outcome = Outcome.PLAYING if wire.get("ended_at") is None else Outcome.NOT_JUDGED
        if score and score.get("judged"):
            outcome = Outcome.UNREAD if score["passed"] else Outcome.BROKEN
        if outcome == Outcome.UNREAD and (doubt := doubt_in_ending(wire.get("end_reason"), None)):
            outcome = doubt.outcome
        return cls(
            call=wire["call"],
            persona=wire.get("persona") or "",
            when=wire["started_at"],
            turns=wire.get("turns") or 0,
            outcome=outcome,
            reason=(score.get("reason") or "") if score and outcome == Outcome.BROKEN else "",
            cost=None if cost is None else cost + (wire.get("caller_cost_usd") or 0),
            wire=wire,
        )


def passed_of_judged(runs: Iterable[PastSimulation]) -> tuple[int, int]:
    outcomes = [run.outcome for run in runs]
    passed = outcomes.count(Outcome.HELD) + outcomes.count(Outcome.UNREAD)
    return passed, passed + outcomes.count(Outcome.BROKEN)
