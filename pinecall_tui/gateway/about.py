"""What a gateway says of itself, to anyone."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.about import About

ABOUT = Route("GET", "/.well-known/pinecall", About)


def read_version(gateway: Gateway) -> str:
    return gateway.ask(ABOUT)["version"]
