"""Opening a spec's chat once the org's `concurrent_calls` quota has room for it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from pinecall_tui.core.errors import Problem
from pinecall_tui.gateway.chat import Chat, open_chat
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.limits import has_free_line
from pinecall_tui.models.run_parts import LONGEST_WAIT_FOR_LINE_S, is_no_free_line
from pinecall_tui.specs.hearing import check_stop

ASK_EVERY_S = 1.0
# One spec at a time asks and dials, since each call that is refused sends the org an alert.
_DIALLING = threading.Lock()


@contextmanager
def open_chat_in_turn(
    gateway: Gateway, agent: str, app: str, stop: threading.Event, on_wait: Callable[[], object]
) -> Iterator[Chat]:
    deadline = time.monotonic() + LONGEST_WAIT_FOR_LINE_S
    while True:
        check_stop(stop)
        with ExitStack() as stack:
            with _DIALLING:
                is_free = has_free_line(gateway)
                chat = stack.enter_context(open_chat(gateway, agent, app)) if is_free else None
            if chat and _is_admitted(chat):
                yield chat
                return
        if time.monotonic() > deadline:
            raise Problem(
                f"The org's concurrent calls were all in use for {LONGEST_WAIT_FOR_LINE_S / 60:g} "
                "minutes. Try again later, or raise that quota."
            )
        on_wait()
        stop.wait(ASK_EVERY_S)


def _is_admitted(chat: Chat) -> bool:
    """Somebody else may have taken the line since we asked."""
    try:
        chat.await_admission()
    except Problem as problem:
        if is_no_free_line(str(problem)):
            return False
        raise
    return True
