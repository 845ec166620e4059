"""Production's verdicts and latencies, by version or by day."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.wire.drift import DriftReply

DRIFT = Route("GET", "/v1/insights/drift", DriftReply, query=("agent", "before", "after"))


def read_sides(gateway: Gateway, agent: str, before: str, after: str) -> DriftReply:
    """A side is a version, `v3`, or a UTC day, `2026-05-01`."""
    return gateway.in_env(PRODUCTION).ask(DRIFT, agent=agent, before=before, after=after)
