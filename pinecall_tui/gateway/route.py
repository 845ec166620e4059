"""A route, declared once: what we send to it and the type of its reply."""

from dataclasses import dataclass
from typing import Generic

from typing_extensions import TypeVar

Reply_co = TypeVar("Reply_co", covariant=True, default=object)


@dataclass(frozen=True)
class Route(Generic[Reply_co]):
    method: str
    # As the gateway's OpenAPI schema spells it, `{names}` included.
    path: str
    # A TypedDict of `models/wire`. None for a reply that is not read, or is free-form.
    reply: type[Reply_co] | None = None
    query: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    # For a route that waits on a model.
    timeout_s: float | None = None
