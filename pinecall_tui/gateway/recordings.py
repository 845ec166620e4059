"""A call's recording. The gateway audits the read."""

from collections.abc import Generator

from pinecall_tui.gateway import refusals
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route

RECORDING = Route("GET", "/v1/calls/{call}/recording", timeout_s=60)


def stream_recording(gateway: Gateway, call: str) -> Generator[bytes, None, None]:
    with gateway.open(RECORDING, {"call": call}) as response:
        if response.headers.get("content-type", "").startswith(("text/", "application/json")):
            raise refusals.not_the_gateway(response, gateway.url)
        yield from response.iter_bytes()
