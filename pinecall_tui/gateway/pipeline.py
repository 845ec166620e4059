"""The models that the gateway offers an agent."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.settings.pipeline import Models, language_models
from pinecall_tui.models.wire.pipeline import Pipeline

READ = Route("GET", "/v1/agents/{slug}/pipeline", Pipeline)


def offered_models(gateway: Gateway, agent: str) -> list[str]:
    """Language models, as `provider/model`."""
    return language_models(gateway.ask(READ, slug=agent))


def read_models(gateway: Gateway, agent: str) -> Models:
    return Models.from_wire(gateway.ask(READ, slug=agent))
