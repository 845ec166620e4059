"""The org's quotas in one environment."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.limits import Limits

READ = Route("GET", "/v1/limits", Limits)


def has_free_line(gateway: Gateway) -> bool:
    """Whether one more call may start. Asking is silent, while a refused call alerts the org."""
    calls = gateway.ask(READ)["concurrent_calls"]
    return calls["limit"] is None or calls["used"] < calls["limit"]
