"""The processes that hold agents."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire


class AppHolder(Wire):
    holder: str | None = None
    name: str | None = None


class AppRow(Wire):
    app: str
    agents: list[str]
    host: str | None = None
    holder: AppHolder | None = None


class AppList(Wire):
    apps: list[AppRow]


LIST = Route("GET", "/v1/apps", AppList)


def list_apps(gateway: Gateway) -> list[Json]:
    """Oldest first. Only an admin sees colleagues' processes."""
    apps: list[Json] = gateway.ask(LIST)["apps"]
    return apps
