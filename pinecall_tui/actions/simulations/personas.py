"""Reading and writing an agent's personas. A write goes at once, and is never queued."""

import itertools
from collections.abc import Mapping, Sequence

from pinecall_tui import gateway, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, suggestion
from pinecall_tui.models.personas import (
    PastSimulation,
    Persona,
    check_name,
    merged,
    own_first,
    split_style,
)
from pinecall_tui.models.wire.personas import GeneratedReply, PersonaRow, ProposedPersona

_LIBRARY_FIELDS = {"llm", "tts", "voice"}


def read_personas(session: Session, agent: str) -> list[Persona]:

    return _recorded(session, agent, gateway.personas.list_personas(session.gateway, agent))


def read_simulations(session: Session, agent: str) -> list[PastSimulation]:

    return [
        PastSimulation.from_wire(row)
        for row in gateway.personas.list_simulations(session.gateway, agent)
    ]


def _recorded(session: Session, agent: str, wires: list[PersonaRow]) -> list[Persona]:
    _cache_personas(session, agent, wires)
    return own_first(wires)


@best_effort
def _cache_personas(session: Session, agent: str, wires: list[PersonaRow]) -> None:

    sync.personas.record_personas(session.sync_context, agent, wires)


def find_persona(personas: Sequence[Persona], agent: str, name: str) -> Persona:
    if found := next((persona for persona in personas if persona.name == name), None):
        return found
    hint = suggestion(name, [persona.name for persona in personas])
    raise Problem(f"{agent} has no persona {name}.{hint} `pinecall-tui personas` lists them.")


def check_whole(wire: Json) -> Json:
    style, _ = split_style(wire.get("style") or "")
    if not (wire.get("goal") or "").strip():
        raise Problem("A persona needs a goal: say what this caller wants.")
    if not style.strip():
        raise Problem("A persona needs a style: say how this caller talks.")
    return wire


def add_persona(
    session: Session, agent: str, name: str, fields: Json, *, replace: bool = False
) -> list[Persona]:
    """The gateway overwrites without a word, so the name is looked for first."""
    check_name(name)
    whole = check_whole(merged({}, fields))
    taken = next(
        (persona for persona in read_personas(session, agent) if persona.name == name), None
    )
    if taken and taken.is_library:
        raise Problem(f"The library has a persona {name}. Choose another name.")
    if taken and not replace:
        raise Problem(f"{agent} already has a persona {name}. Edit it, or choose another name.")
    return _write(session, agent, name, whole)


def edit_persona(
    session: Session, agent: str, name: str, changes: Json, *, rename: str | None = None
) -> list[Persona]:
    """Laid over the persona as it is now, so a colleague's other changes stay."""

    new_name = name if rename is None else check_name(rename)
    personas = read_personas(session, agent)
    persona = find_persona(personas, agent, name)
    if new_name != name and any(persona.name == new_name for persona in personas):
        raise Problem(f"{agent} already has a persona {new_name}. Choose another name.")
    if not persona.is_library:
        was = {"was": name} if new_name != name else {}
        return _write(session, agent, new_name, check_whole(merged(persona.wire, changes)) | was)
    if new_name != name or changes.keys() - _LIBRARY_FIELDS:
        raise Problem(
            f"{name} is the library's: only its model and voice can change. Add one of your own."
        )
    return _recorded(
        session, agent, gateway.personas.set_library_persona(session.gateway, agent, name, changes)
    )


def _write(session: Session, agent: str, name: str, whole: Mapping[str, object]) -> list[Persona]:

    return _recorded(
        session, agent, gateway.personas.write_persona(session.gateway, agent, name, whole)
    )


def why_not_switch(persona: Persona) -> str | None:
    if persona.is_library:
        return None
    return f"Only the library's personas are switched. {persona.name} is on until it is removed."


def why_not_remove(persona: Persona) -> str | None:
    if not persona.is_library:
        return None
    return f"{persona.name} is the library's, and cannot be removed. Switch it off."


def switch_persona(session: Session, agent: str, persona: Persona, *, on: bool) -> list[Persona]:

    if reason := why_not_switch(persona):
        raise Problem(reason)
    wires = gateway.personas.set_library_persona(session.gateway, agent, persona.name, {"on": on})
    return _recorded(session, agent, wires)


def remove_persona(session: Session, agent: str, persona: Persona) -> list[Persona]:

    return _recorded(
        session, agent, gateway.personas.delete_persona(session.gateway, agent, persona.name)
    )


def generate_personas(session: Session, agent: str, request: Json) -> GeneratedReply:
    """Costs one eval for each, and saves nothing."""

    return gateway.personas.generate_personas(session.gateway, agent, request)


def keep_generated(session: Session, agent: str, proposed: ProposedPersona) -> str:
    """The name that it is saved under: a number is added to one that is taken."""
    taken = {persona.name for persona in read_personas(session, agent)}
    numbered = (f"{proposed['name']}-{number}" for number in itertools.count(2))
    name = next(name for name in itertools.chain([proposed["name"]], numbered) if name not in taken)
    _write(session, agent, name, proposed)
    return name
