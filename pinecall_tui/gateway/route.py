"""A route, declared once: what we send to it and what we read of its reply."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict


class Wire(BaseModel):
    """The fields that we read. A newer gateway's others pass unchecked, and are kept."""

    model_config = ConfigDict(extra="ignore", defer_build=True, protected_namespaces=())


@dataclass(frozen=True)
class Route:
    method: str
    # As the gateway's OpenAPI schema spells it, `{names}` included.
    path: str
    reply: type[BaseModel] | None = None
    query: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    # For a route that waits on a model.
    timeout_s: float | None = None
