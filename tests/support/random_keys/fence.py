"""What keeps random keys harmless: one address to dial, and no program but the project's agent."""

import errno
import functools
import os
import socket
import sys
import threading
import weakref
from contextlib import ExitStack, contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

from pinecall_tui.app import HarnessApp


class _Addresses:
    """It stays on the sockets, since a thread that began in a run may dial after its end."""

    def __init__(self):
        self._allowed, self._strays = None, weakref.WeakSet()
        look_up, connect = socket.getaddrinfo, socket.socket.connect

        def checked_look_up(host, port, *rest, **named):
            self._check((host, port))
            return look_up(host, port, *rest, **named)

        def checked_connect(connection, address):
            self._check(address)
            return connect(connection, address)

        socket.getaddrinfo, socket.socket.connect = checked_look_up, checked_connect

    def _check(self, address):
        allowed = self._allowed
        is_barred = allowed is not None and tuple(address[:2]) not in allowed
        if is_barred or threading.current_thread() in self._strays:
            raise OSError(errno.EHOSTUNREACH, "not an address of this run")

    @contextmanager
    def only(self, urls):
        before = set(threading.enumerate())
        self._allowed = {(parts.hostname, parts.port) for parts in map(urlsplit, urls)}
        try:
            yield
        finally:
            self._strays |= set(threading.enumerate()) - before
            self._allowed = None


_addresses = functools.cache(_Addresses)


@contextmanager
def fenced(url, *also):
    """Only these addresses are looked up or dialled, whatever is typed into a form."""
    with ExitStack() as stack:
        for guard in (
            _addresses().only((url, *also)),
            # Signing in would otherwise offer the public gateway.
            patch.dict(os.environ, PINECALL_URL=url),
            # Neither quitting nor the demo, which opens once the app has ended.
            patch.object(HarnessApp, "exit", lambda *_, **__: None),
            patch("pinecall_tui.actions.clipboard._commands", list),
            patch("pinecall_tui.audio.child_process.SoundProcess.start", lambda _: None),
            patch("pinecall_tui.actions.calls.speaker._WARM_UP_S", 0),
            _without_module("sounddevice"),
        ):
            stack.enter_context(guard)
        # No editor opens either: an app with no terminal cannot be suspended.
        yield


@contextmanager
def _without_module(name):
    """Not `patch.dict`, which would also forget every module that is imported meanwhile."""
    loaded, sys.modules[name] = sys.modules.get(name), None
    try:
        yield
    finally:
        del sys.modules[name]
        if loaded:
            sys.modules[name] = loaded
