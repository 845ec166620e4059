"""A loopback proxy in front of the gateway, which makes the network misbehave on request."""

import json
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPResponse, parse_headers
from urllib.parse import urlsplit


@dataclass
class Rule:
    """What to do in place of passing on the next `times` matching requests (None: all)."""

    act: Callable
    method: str | None
    path_part: str
    times: int | None

    def takes(self, method, path):
        return self.times != 0 and self.method in (None, method) and self.path_part in path


class Proxy:
    """Passes HTTP, SSE and websockets, one request to a connection.

    `requests` lists each (method, path) seen; a path includes its query.
    """

    def __init__(self, gateway_url):
        target = urlsplit(gateway_url)
        self._target = (target.hostname, target.port)
        self._lock = threading.Lock()
        self._rules = []
        self._sockets = set()
        self._flowing = threading.Event()
        self._flowing.set()
        self._delay_s = 0
        self._accepting = None
        self._listener = _bind(0)
        self._port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        self.requests = []
        self.go_online()

    def go_offline(self):
        """Refuse connections, and cut the open ones."""
        if self._accepting:
            accepting, self._accepting = self._accepting, None
            socket.create_connection(("127.0.0.1", self._port)).close()  # wakes accept()
            accepting.join()
            self._listener.close()
            self._listener = _bind(self._port)  # bound but not listening: the port stays ours
        with self._lock:
            for connection in self._sockets:
                _cut(connection)

    def go_online(self):
        """Take connections again, on the same port, and end a stall."""
        self._flowing.set()
        if not self._accepting:
            self._listener.listen(128)
            self._accepting = threading.Thread(target=self._accept, daemon=True)
            self._accepting.start()

    def stall(self):
        """Pass nothing, and close nothing, until `go_online`. What was delayed is then sent."""
        self._flowing.clear()

    def fall_silent(self, path_part, *, after_bytes=0):
        """Pass the start of a reply, then nothing, and never close. The event says when."""
        has_begun = threading.Event()

        def act(client, request):
            has_begun.set()
            if after_bytes:
                with socket.create_connection(self._target) as upstream:
                    upstream.sendall(request)
                    client.sendall(upstream.recv(after_bytes, socket.MSG_WAITALL))
            while client.recv(65536):
                pass

        self._add(act, None, path_part, 1)
        return has_begun

    def delay(self, seconds):
        """Delay each request by this long."""
        self._delay_s = seconds

    def lose_reply(self, method, path_part):
        """Once: the gateway gets the request and acts on it, and the client gets no reply."""
        self._add(lambda _, request: self._fetch(request), method, path_part, 1)

    def answer(self, status, body="", *, headers=None, path_part="", times=None, method=None):
        """Answer in the gateway's place: a string as HTML, anything else as JSON."""
        is_text = isinstance(body, str)
        kind = {"Content-Type": "text/html" if is_text else "application/json"}
        reply = _reply(status, kind | (headers or {}), body if is_text else json.dumps(body))
        self._add(lambda client, _: client.sendall(reply), method, path_part, times)

    def rewrite(self, path_part, change):
        """Pass each JSON reply through `change`, which edits it or returns another."""

        def act(client, request):
            status, kind, text = self._fetch(request)
            if status < 300 and "json" in kind and text:
                document = json.loads(text)
                changed = change(document)
                text = json.dumps(document if changed is None else changed)
            client.sendall(_reply(status, {"Content-Type": kind}, text))

        self._add(act, None, path_part, None)

    def restore(self):
        """Drop every rule and delay, and go online."""
        with self._lock:
            self._rules.clear()
        self._delay_s = 0
        self.go_online()

    def close(self):
        self.go_offline()
        self._flowing.set()
        self._listener.close()

    def _add(self, *rule):
        with self._lock:
            self._rules.insert(0, Rule(*rule))  # the newest that matches wins

    def _accept(self):
        while True:
            client, _ = self._listener.accept()
            if not self._accepting:
                client.close()
                return
            with self._lock:
                self._sockets.add(client)
            threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        try:
            with suppress(OSError):
                self._answer_request(client)
        finally:
            with self._lock:
                self._sockets.discard(client)
                client.close()

    def _answer_request(self, client):
        with client.makefile("rb") as reader:
            line = reader.readline()
            if not line:
                return
            headers = parse_headers(reader)
            body = reader.read(int(headers.get("Content-Length", 0)))
        method, path, _ = line.decode().split()
        if "Upgrade" not in headers:
            del headers["Connection"]
            headers["Connection"] = "close"
        act = self._choose(method, path)
        time.sleep(self._delay_s)
        self._flowing.wait()
        if self._accepting:
            act(client, line + _header_block(headers) + body)

    def _choose(self, method, path):
        with self._lock:
            self.requests.append((method, path))
            rule = next((rule for rule in self._rules if rule.takes(method, path)), None)
            if rule and rule.times:
                rule.times -= 1
        return rule.act if rule else self._pass_on

    def _fetch(self, request):
        with socket.create_connection(self._target) as upstream:
            upstream.sendall(request)
            with HTTPResponse(upstream) as reply:
                reply.begin()
                return reply.status, reply.getheader("Content-Type", ""), reply.read().decode()

    def _pass_on(self, client, request):
        with socket.create_connection(self._target) as upstream:
            upstream.sendall(request)
            sending = threading.Thread(target=self._pump, args=[client, upstream], daemon=True)
            sending.start()
            self._pump(upstream, client)
            sending.join()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing.wait()
                sink.sendall(data)
        _cut(source)
        _cut(sink)


def _bind(port):
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind(("127.0.0.1", port))
    return listener


def _cut(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _header_block(headers):
    return "".join([*(f"{name}: {value}\r\n" for name, value in headers.items()), "\r\n"]).encode()


def _reply(status, headers, text):
    body = text.encode()
    headers = headers | {"Content-Length": len(body), "Connection": "close"}
    line = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
    return line.encode() + _header_block(headers) + body
