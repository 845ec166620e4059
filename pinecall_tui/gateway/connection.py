"""The sockets to one gateway, which its threads and environments share."""

import contextlib
import socket
import threading
import weakref
from functools import partial
from typing import Any

import httpx
import socksio

from pinecall_tui import __version__
from pinecall_tui.core import network

USER_AGENT = f"pinecall-tui/{__version__}"


class Connection:
    def __init__(self, url: str) -> None:
        self._url = url
        # By whether it is for GETs. Writes have sockets of their own, which `cut` spares.
        self._clients: dict[bool, httpx.Client] = {}
        self._opened: list[httpx.Client] = []
        self._sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._lock = threading.Lock()

    def send(self, request: httpx.Request) -> httpx.Response:
        """The body is still to be read."""
        request.extensions["trace"] = partial(self._on_trace, request)
        try:
            return self.http_for(request.method).send(request, stream=True)
        except socksio.ProtocolError as error:  # httpx lets it through as it is
            raise httpx.ProxyError("the proxy does not speak SOCKS5") from error

    def http_for(self, method: str) -> httpx.Client:
        """Made on first use, so that a bad proxy or certificate fails as a request does."""
        is_read = method == "GET"
        with self._lock:
            if is_read not in self._clients:
                self._clients[is_read] = _open_http(self._url)
                self._opened.append(self._clients[is_read])
            return self._clients[is_read]

    def cut(self) -> None:
        """Fail the GETs under way; a write may be paid for. All later requests connect anew."""
        with self._lock:
            self._clients.pop(False, None)
            for sock in self._sockets:
                cut_socket(sock)

    def close(self) -> None:
        for client in self._opened:
            client.close()

    def _on_trace(self, request: httpx.Request, event: str, details: dict[str, Any]) -> None:
        is_new_socket = event.endswith(("connect_tcp.complete", "start_tls.complete"))
        if event == "socks.connect_tcp.complete":
            # httpx would wait forever for a SOCKS greeting, as from an HTTP proxy's port.
            stream, timeouts = details["return_value"], request.extensions.get("timeout", {})
            stream.read = partial(stream.read, timeout=timeouts.get("connect"))
        if is_new_socket and request.method == "GET":
            with self._lock:
                self._sockets.add(details["return_value"].get_extra_info("socket"))


def cut_socket(sock: socket.socket) -> None:
    """Closing would not wake a thread that is blocked in a read; a shutdown does."""
    with contextlib.suppress(OSError):
        # Not SSLSocket's own, which drops the encryption under a thread that may be writing.
        socket.socket.shutdown(sock, socket.SHUT_RDWR)


def _open_http(url: str) -> httpx.Client:
    proxy = network.proxy_for(url)
    return httpx.Client(
        headers={"User-Agent": USER_AGENT},
        proxy=httpx.Proxy(proxy.url, ssl_context=network.context_for(proxy.url)) if proxy else None,
        # False only for plain HTTP, and no redirect is followed.
        verify=network.context_for(url) or False,
        trust_env=False,
    )
