"""The processes that run agents."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.apps import AppList, AppRow, AppStopped, LineReply
from pinecall_tui.models.wire.declaration import Declaration

LIST = Route("GET", "/v1/apps", AppList)
STOP = Route("POST", "/v1/apps/{app}/stop", AppStopped)
LINE = Route("GET", "/v1/agents/{slug}/line", LineReply)
DECLARATION = Route("GET", "/v1/agents/{slug}/config", Declaration)


def list_apps(gateway: Gateway) -> list[AppRow]:
    """Oldest first. Only an admin sees colleagues' processes."""
    return gateway.ask(LIST)["apps"]


def read_declaration(gateway: Gateway, agent: str) -> Declaration:
    """Of the caller's newest process, else the team's: the route cannot name one."""
    return gateway.ask(DECLARATION, slug=agent)


def stop_app(gateway: Gateway, app: str) -> AppStopped:
    """The process is told to exit, and not to connect again."""
    return gateway.ask(STOP, app=app)


def corners_taking_calls(gateway: Gateway, agent: str) -> set[str | None]:
    """The members with a process that takes calls which name none. None is the org's own."""
    line = gateway.ask(LINE, slug=agent)
    corners = [owner for owner in (line.get("holding"), *line["waiting"]) if owner is not None]
    return {owner.get("holder") or None for owner in corners}
