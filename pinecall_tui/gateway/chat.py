"""A written call over the chat socket. It blocks, and belongs to one thread."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from pinecall_tui.core import network
from pinecall_tui.core.errors import GatewayProblem, Unreachable
from pinecall_tui.core.text import Json, one_line
from pinecall_tui.gateway import refusals
from pinecall_tui.gateway.client import TIMEOUT_S, Gateway
from pinecall_tui.gateway.connection import USER_AGENT
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.log import Entry, EntryData

CHAT = Route("WEBSOCKET", "/v1/chat", query=("agent", "app", "state"), body=("text", "hangup"))
PONG_WITHIN_S = 5.0
# A refusal closes the socket with this plus its HTTP status.
_REFUSAL_BASE = 4000
_OVER = "the call ended: "
_HANG_UP_S = 2.0
_ADMISSION_S = 2.0
_MOST_FRAME = 32 * 2**20


class Chat:
    def __init__(self, socket: ClientConnection, url: str) -> None:
        self._socket, self._url = socket, url
        # Known from the first entry on.
        self.call: str | None = None
        # The data of `call.ended`, once it has come.
        self.ending: EntryData | None = None
        # Told of each entry that `next_entry` returns, whoever asked for it.
        self.on_entry: Callable[[Entry], object] = lambda _: None
        self._unread: Entry | None = None

    def await_admission(self) -> None:
        """Raise the gateway's refusal of the call, which comes in place of its first entry."""
        self._unread = self._receive(_ADMISSION_S)

    def say(self, text: str) -> None:
        self._send({"text": text.encode(errors="replace").decode()})

    def next_entry(self, within_s: float) -> Entry | None:
        """None when nothing came in time."""
        entry, self._unread = self._unread or self._receive(within_s), None
        if entry:
            self.on_entry(entry)
        return entry

    def _receive(self, within_s: float) -> Entry | None:
        try:
            entry = self._entry_of(self._socket.recv(within_s))
        except TimeoutError:
            return None
        except ConnectionClosed as closed:
            entry = self._ending_of(closed)
        self.call = self.call or entry.get("call")
        if entry["type"] == "call.ended":
            self.ending = entry.get("data") or {}
        return entry

    def check_connection(self) -> None:
        """Raise if a silence is the network's, and so not the agent's."""
        with contextlib.suppress(ConnectionClosed):
            if self._socket.ping().wait(PONG_WITHIN_S):
                return
        raise self._lost()

    def hang_up(self) -> None:
        """The gateway takes frames in order: in mid-turn, the call ends when the turn does."""
        if self.ending is not None:
            return
        self._send({"hangup": True})
        deadline = time.monotonic() + _HANG_UP_S
        with contextlib.suppress(GatewayProblem):
            while self.ending is None and (left := deadline - time.monotonic()) > 0:
                self.next_entry(left)

    def _send(self, frame: Json) -> None:
        # The entries that are still to be read say why it closed.
        with contextlib.suppress(ConnectionClosed):
            self._socket.send(json.dumps(frame))

    def _entry_of(self, frame: str | bytes) -> Entry:
        try:
            entry: Entry = json.loads(frame)
            return {**entry, "type": str(entry["type"]), "data": {**(entry.get("data") or {})}}
        except (ValueError, KeyError, TypeError):
            raise GatewayProblem(
                f"The chat of {network.address_of(self._url)} sent what is not a call's entry. "
                "Check the address, or upgrade pinecall-tui."
            ) from None

    def _ending_of(self, closed: ConnectionClosed) -> Entry:
        """The close can overtake `call.ended`, and then replaces it."""
        code, reason = (closed.rcvd.code, closed.rcvd.reason) if closed.rcvd else (0, "")
        if code == CloseCode.NORMAL_CLOSURE and reason.startswith(_OVER):
            return {"seq": 0, "type": "call.ended", "data": {"reason": reason.removeprefix(_OVER)}}
        if code > _REFUSAL_BASE:
            raise refusals.problem_of_status(code - _REFUSAL_BASE, one_line(reason).rstrip("."))
        raise self._lost()

    def _lost(self) -> Unreachable:
        return Unreachable(
            f"The connection to {network.address_of(self._url)} was lost during the call. "
            "Check the network, then try again."
        )


@contextlib.contextmanager
def open_chat(gateway: Gateway, agent: str, app: str, state: Json | None = None) -> Iterator[Chat]:
    """A call that this app answers, hung up on the way out. A refusal comes with the first read."""
    query = {"agent": agent, "app": app} | ({"state": json.dumps(state)} if state else {})
    with _connect(gateway, urlencode(query, errors="replace")) as socket:
        chat = Chat(socket, gateway.url)
        try:
            yield chat
        finally:
            chat.hang_up()


def _connect(gateway: Gateway, query: str) -> ClientConnection:
    proxy = network.proxy_for(gateway.url)
    try:
        return connect(
            f"ws{gateway.url[len('http') :]}{CHAT.path}?{query}",
            additional_headers=gateway.headers,
            user_agent_header=USER_AGENT,
            ssl=network.context_for(gateway.url),
            proxy=proxy.url if proxy else None,
            proxy_ssl=network.context_for(proxy.url if proxy else None),
            open_timeout=TIMEOUT_S,
            close_timeout=1,
            max_size=_MOST_FRAME,
            # Nobody reads while the caller thinks, and a full queue would leave pings unanswered.
            max_queue=None,
        )
    except InvalidStatus as refused:
        raise Unreachable(
            f"{network.address_of(gateway.url)} would not open a chat "
            f"(HTTP {refused.response.status_code}). "
            "Check the address, and whether a proxy lets WebSockets through."
        ) from None
    except ImportError:
        raise Unreachable(
            "A chat cannot go through a SOCKS proxy. Set HTTPS_PROXY to an HTTP one."
        ) from None
    except (OSError, ValueError, WebSocketException) as error:
        raise refusals.problem_of_error(error, gateway.url) from None
