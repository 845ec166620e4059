"""Opening a chat once the org's `concurrent_calls` quota has room for it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from pinecall_tui.core.errors import AtLimit
from pinecall_tui.core.text import Json
from pinecall_tui.gateway import limits
from pinecall_tui.gateway.chat import Chat, open_chat
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.specs.hearing import check_stop


@contextmanager
def open_chat_in_turn(
    gateway: Gateway,
    agent: str,
    app: str,
    stop: threading.Event,
    on_wait: Callable[[], object],
    state: Json | None = None,
) -> Iterator[Chat]:
    with ExitStack() as opened:

        def dial() -> Chat:
            check_stop(stop)
            chat = opened.enter_context(open_chat(gateway, agent, app, state))
            # Somebody else may have taken the line since we asked.
            chat.await_admission()
            return chat

        def wait(_: AtLimit) -> None:
            opened.close()
            on_wait()
            stop.wait(limits.ASK_EVERY_S)
            check_stop(stop)

        chat = limits.dial_in_turn(gateway, dial, wait)
        assert chat
        yield chat
