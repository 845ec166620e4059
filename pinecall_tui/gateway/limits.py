"""The org's quotas in one environment."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.limits import Limits

READ = Route("GET", "/v1/limits", Limits)


def has_free_line(gateway: Gateway) -> bool:
    """Whether one more call may start. Asking is silent, while a refused call alerts the org."""
    calls = gateway.ask(READ)["concurrent_calls"]
    # With a limit of 0 no turn ever comes, so the call is placed, and its refusal says why.
    return not calls["limit"] or calls["used"] < calls["limit"]
