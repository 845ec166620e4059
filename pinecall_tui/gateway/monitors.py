"""An environment's monitors. They cannot be edited, and have no current value."""

from dataclasses import asdict

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.monitors import Rule
from pinecall_tui.models.wire.monitors import MonitorRow, MonitorsReply

_RULE = ("name", "metric", "above", "threshold", "window_days", "agent")
LIST = Route("GET", "/v1/monitors", MonitorsReply)
CREATE = Route("POST", "/v1/monitors", MonitorRow, body=_RULE)
DELETE = Route("DELETE", "/v1/monitors/{monitor_id}")


def list_monitors(gateway: Gateway) -> list[MonitorRow]:
    return gateway.ask(LIST)["monitors"]


def create_monitor(gateway: Gateway, rule: Rule) -> MonitorRow:
    """Sent twice, it makes two."""
    return gateway.ask(CREATE, **asdict(rule))


def delete_monitor(gateway: Gateway, monitor_id: str) -> None:
    gateway.ask(DELETE, monitor_id=monitor_id)
