"""Following one environment's feed, for as long as it is wanted."""

from collections.abc import Callable

from pinecall_tui.core.errors import Problem, retry_after_of
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.stream import Stream, open_feed
from pinecall_tui.models.wire.log import Entry

TYPES = (
    "judge.broke",
    "call.started",
    "call.score",
    "run.changed",
    "agent.registered",
    "agent.detached",
)
_RECONNECT_S = 5.0


class Feed:
    def __init__(self, gateway: Gateway, on_entry: Callable[[Entry], None]) -> None:
        self._gateway, self._on_entry = gateway, on_entry
        self._stream: Stream | None = None
        self._is_closed = False

    def follow(self) -> float:
        """Read until the stream ends, and say when to connect again."""
        self._stream = open_feed(self._gateway, TYPES)
        try:
            for entry in () if self._is_closed else self._stream:
                self._on_entry(entry)
        except Problem as problem:
            # The polls say whether we are online: the feed stays open even with no database.
            return max(retry_after_of(problem), _RECONNECT_S)
        return 1.0

    def close(self) -> None:
        self._is_closed = True
        if self._stream:
            self._stream.close()
