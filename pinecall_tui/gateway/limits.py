"""The org's quotas in one environment, and waiting for a turn at them."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pinecall_tui.core.errors import AtLimit, Problem, Unreachable
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.limits import Limits

READ = Route("GET", "/v1/limits", Limits)
LONGEST_WAIT_S = 15 * 60.0
ASK_EVERY_S = 1.0
_BUSY = "the org's concurrent calls are all in use"
# One thread at a time asks and dials, or two would both be told of the one free line.
_DIALLING = threading.Lock()
_Dialled = TypeVar("_Dialled")


def dial_in_turn(
    gateway: Gateway,
    dial: Callable[[], _Dialled],
    wait: Callable[[AtLimit], object],
    *,
    is_busy: bool = False,
) -> _Dialled | None:
    """Dials once a line is free, and again if `dial` raises AtLimit.

    `wait` passes the time between tries. It gives up by raising, or by returning True. While the
    gateway cannot be asked, the lines are taken to be as they last were: at first, `is_busy`.
    """
    give_up_at = time.monotonic() + LONGEST_WAIT_S
    while True:
        try:
            with _DIALLING:
                with suppress(Unreachable):
                    is_busy = not has_free_line(gateway)
                if not is_busy:
                    return dial()
            limit = AtLimit(f"Every line is busy: {_BUSY}.", retry_after=ASK_EVERY_S, detail=_BUSY)
        except AtLimit as refusal:
            limit, is_busy = refusal, True
        if time.monotonic() > give_up_at:
            raise Problem(
                f"No line came free in {LONGEST_WAIT_S / 60:g} minutes: {limit.detail or _BUSY}. "
                "Try again when there are fewer calls, or raise that quota."
            )
        if wait(limit) is True:
            return None


def has_free_line(gateway: Gateway) -> bool:
    """Whether one more call may start. Asking is silent, while a refused call alerts the org."""
    calls = gateway.ask(READ)["concurrent_calls"]
    # With a limit of 0 no turn ever comes, so the call is placed, and its refusal says why.
    return not calls["limit"] or calls["used"] < calls["limit"]
