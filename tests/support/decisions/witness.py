"""A proxy that notes each write which reaches the gateway, and fails those it is told to."""

import json
from dataclasses import dataclass

from tests.support.proxy import Proxy


@dataclass(frozen=True)
class Write:
    # A case's id, or `calibration`.
    target: str
    body: dict
    is_answered: bool


class Witness(Proxy):
    def __init__(self, gateway_url):
        super().__init__(gateway_url)
        self.writes = []
        # Ids of cases whose writes get a 500 and never reach the gateway.
        self.failing = set()
        # One for each coming write: whether its reply gets through.
        self.answers = []
        # Whether the network goes down with a reply that is lost.
        self.cuts_off = False
        self.is_cut_off = False
        for method in ("PATCH", "POST"):
            self._add(self._witness, method, "/v1/evals/", None)

    def _choose(self, method, path):
        return (lambda *_: None) if self.is_cut_off else super()._choose(method, path)

    def _witness(self, client, request):
        head, _, body = request.partition(b"\r\n\r\n")
        if not body:  # its sender died between the two
            return
        target = head.split()[1].decode().rpartition("/")[2]
        status, text = 500, "Internal Server Error"
        if target not in self.failing:
            status, _, text = self._fetch(request)
            is_answered = self.answers.pop(0) if self.answers else True
            # A 409 is a status that the case has already: a write that was one too many.
            if status < 300 or status == 409:
                self.writes.append(Write(target, json.loads(body), is_answered))
            if not is_answered:
                self.is_cut_off = self.cuts_off
                return
        length = len(text.encode())
        head = f"HTTP/1.1 {status} \r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
        client.sendall((head + text).encode())

    @property
    def is_idle(self):
        return not self._sockets

    def reset(self):
        self.failing, self.answers, self.is_cut_off = set(), [], False
        self.go_online()
