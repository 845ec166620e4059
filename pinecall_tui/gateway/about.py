"""What a gateway says of itself, to anyone."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire


class About(Wire):
    version: str


ABOUT = Route("GET", "/.well-known/pinecall", About)


def read_version(gateway: Gateway) -> str:
    return str(gateway.ask(ABOUT)["version"])
