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


class LineReply(Wire):
    holding: AppHolder | None = None
    waiting: list[AppHolder]


LIST = Route("GET", "/v1/apps", AppList)
LINE = Route("GET", "/v1/agents/{slug}/line", LineReply)


def list_apps(gateway: Gateway) -> list[Json]:
    """Oldest first. Only an admin sees colleagues' processes."""
    apps: list[Json] = gateway.ask(LIST)["apps"]
    return apps


def corners_taking_calls(gateway: Gateway, agent: str) -> set[str | None]:
    """The members with a process that takes calls which name none. None is the org's own."""
    line = gateway.ask(LINE, slug=agent)
    corners = [one for one in (line.get("holding"), *line["waiting"]) if one is not None]
    return {one.get("holder") or None for one in corners}
