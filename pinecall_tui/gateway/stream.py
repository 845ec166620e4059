"""Server-sent events: the org's feed, and any log that is followed live."""

import contextlib
import json
import socket
from collections.abc import Iterable, Iterator
from typing import cast

import httpx
from httpx_sse import EventSource

from pinecall_tui.core.errors import Unreachable
from pinecall_tui.gateway import refusals
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.connection import cut_socket
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.log import Entry

# The gateway pings after 25 s of quiet, so a longer silence is a dead link.
SILENCE_S = 32.0
FEED = Route("GET", "/v1/events", query=("types",), timeout_s=SILENCE_S)
OPENED: Entry = {"seq": 0, "type": "stream.opened", "data": {}}


class Stream:
    """One connection's entries, led by OPENED. Another thread may `close` it."""

    def __init__(self, gateway: Gateway, route: Route, /, **values: object) -> None:
        self._gateway, self._route, self._values = gateway, route, values
        self._socket: socket.socket | None = None
        self.is_closed = False

    def __iter__(self) -> Iterator[Entry]:
        accept = {"Accept": "text/event-stream"}
        try:
            with self._gateway.open(self._route, self._values, accept) as response:
                if response.status_code == 204:
                    return
                if "text/event-stream" not in response.headers.get("content-type", ""):
                    raise refusals.not_the_gateway(response, self._gateway.url)
                self._socket = response.extensions["network_stream"].get_extra_info("socket")
                if not self.is_closed:
                    yield OPENED
                    yield from entries_of(response)
        except Unreachable:
            if not self.is_closed:
                raise
        finally:
            self._socket = None

    def close(self) -> None:
        self.is_closed = True
        if (current := self._socket) is not None:
            cut_socket(current)


def entries_of(response: httpx.Response) -> Iterator[Entry]:
    """An event that is not a JSON object, such as a ping, is skipped."""
    for event in EventSource(response).iter_sse():
        with contextlib.suppress(ValueError):
            if isinstance(entry := json.loads(event.data), dict):
                yield cast(Entry, entry)


def open_feed(gateway: Gateway, types: Iterable[str]) -> Stream:
    """It cannot resume, and says nothing of cases: take it as a hint to read again."""
    return Stream(gateway, FEED, types=",".join(types))
