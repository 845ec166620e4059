"""The models that the gateway offers an agent."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.pipeline import Pipeline

READ = Route("GET", "/v1/agents/{slug}/pipeline", Pipeline)


def offered_models(gateway: Gateway, agent: str) -> list[str]:
    """Language models, as `provider/model`."""
    return [
        f"{stage.removeprefix('llm/')}/{name}"
        for stage, names in (gateway.ask(READ, slug=agent).get("models") or {}).items()
        if stage.startswith("llm/")
        for name in names
    ]
