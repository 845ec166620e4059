"""Noticing that the gateway has gone silent, whatever a long command is waiting for."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import AtLimit, Problem, Unreachable

# Together, the longest that a stall goes unreported.
ASK_EVERY_S = 4.0
PATIENCE_S = 7.0


@contextmanager
def reporting_stalls(session: Session, say: Callable[[str], object]) -> Iterator[None]:
    """`say` is called on another thread, when the gateway stops answering and when it is back.

    The command's own requests wait far longer, since giving up on one would lose a paid run.
    """
    has_ended = threading.Event()
    route = replace(gateway.accounts.WHOAMI, timeout_s=PATIENCE_S)
    # Its own connection, since the session's may be closed while a request hangs.
    client = gateway.client.Gateway(session.credentials.url, session.credentials.key)

    def is_silent() -> bool:
        try:
            client.ask(route)
        except Problem as problem:
            return isinstance(problem, Unreachable) and not isinstance(problem, AtLimit)
        return False

    def watch() -> None:
        was_silent = False
        with closing(client):
            while not has_ended.wait(ASK_EVERY_S):
                if is_silent() != was_silent and not has_ended.is_set():
                    was_silent = not was_silent
                    say(
                        "The gateway is not answering. Still waiting for it; Ctrl+C stops."
                        if was_silent
                        else "The gateway answers again."
                    )

    threading.Thread(target=watch, name="stalls", daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
