"""An agent's personas, which both environments share, and the simulations that they made."""

from collections.abc import Mapping
from dataclasses import replace

from pinecall_tui.core.errors import Refused
from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.personas import (
    GeneratedReply,
    PersonaRow,
    PersonasReply,
    SimulationRow,
    SimulationsReply,
)

MOST_SIMULATIONS = 200
_WRITTEN = (
    *("about", "goal", "style", "facts", "state", "expects", "tags", "behavior"),
    *("llm", "tts", "voice", "was"),
)
_READ_ONLY = ("agent", "name", "owner", "on", "summary", "version", "author", "set_at")

_ALL = "/v1/agents/{slug}/personas"
LIST = Route("GET", _ALL, PersonasReply)
WRITE = Route("PUT", _ALL + "/{name}", PersonasReply, body=(*_WRITTEN, "on"))
DELETE = Route("DELETE", _ALL + "/{name}", PersonasReply)
GENERATE = Route(
    "POST",
    _ALL + "/generate",
    GeneratedReply,
    body=("n", "about", "from_call", "template"),
    timeout_s=180,
)
SIMULATIONS = Route("GET", "/v1/simulations", SimulationsReply, query=("agent", "limit"))


def list_personas(gateway: Gateway, agent: str) -> list[PersonaRow]:
    return gateway.ask(LIST, slug=agent)["personas"]


def write_persona(
    gateway: Gateway, agent: str, name: str, persona: Mapping[str, object]
) -> list[PersonaRow]:
    """Replaces it whole, so a newer gateway's fields go back too, except those that it refuses."""
    body = {field: value for field, value in persona.items() if field not in _READ_ONLY}
    route = replace(WRITE, body=tuple(body))
    try:
        return gateway.ask(route, slug=agent, name=name, **body)["personas"]
    except Refused as refusal:
        unwanted = {field for field in body if field not in _WRITTEN and field in refusal.detail}
        if refusal.status != 422 or not unwanted:
            raise
    rest = {field: value for field, value in body.items() if field not in unwanted}
    return write_persona(gateway, agent, name, rest)


def set_library_persona(gateway: Gateway, agent: str, name: str, changes: Json) -> list[PersonaRow]:
    """It takes `on`, `llm`, `tts` and `voice`, and keeps those that are not sent."""
    return gateway.ask(WRITE, slug=agent, name=name, **changes)["personas"]


def delete_persona(gateway: Gateway, agent: str, name: str) -> list[PersonaRow]:
    return gateway.ask(DELETE, slug=agent, name=name)["personas"]


def generate_personas(gateway: Gateway, agent: str, request: Json) -> GeneratedReply:
    """Costs one eval for each, and saves nothing."""
    return gateway.ask(GENERATE, slug=agent, **request)


def list_simulations(gateway: Gateway, agent: str) -> list[SimulationRow]:
    return gateway.ask(SIMULATIONS, agent=agent, limit=MOST_SIMULATIONS)["runs"]
