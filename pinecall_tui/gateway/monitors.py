"""An environment's monitors. They cannot be edited, and have no current value."""

from dataclasses import asdict

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire
from pinecall_tui.models.monitors import Rule


class MonitorRow(Wire):
    id: str
    name: str
    metric: str
    above: bool
    threshold: float
    window_days: int
    agent: str | None = None
    created_by: str | None = None
    fired_on: str | None = None
    fired_value: float | None = None


class MonitorsReply(Wire):
    monitors: list[MonitorRow]


_RULE = ("name", "metric", "above", "threshold", "window_days", "agent")
LIST = Route("GET", "/v1/monitors", MonitorsReply)
CREATE = Route("POST", "/v1/monitors", MonitorRow, body=_RULE)
DELETE = Route("DELETE", "/v1/monitors/{monitor_id}")


def list_monitors(gateway: Gateway) -> list[Json]:
    return list(gateway.ask(LIST)["monitors"])


def create_monitor(gateway: Gateway, rule: Rule) -> Json:
    """Sent twice, it makes two."""
    return dict(gateway.ask(CREATE, **asdict(rule)))


def delete_monitor(gateway: Gateway, monitor_id: str) -> None:
    gateway.ask(DELETE, monitor_id=monitor_id)
