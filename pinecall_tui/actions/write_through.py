"""Keeping what the gateway has just answered, so that the screens need not wait for a poll."""

from collections.abc import Callable
from contextlib import suppress
from typing import Concatenate, ParamSpec

from pinecall_tui import store, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case

P = ParamSpec("P")


def best_effort(
    step: Callable[Concatenate[Session, P], None],
) -> Callable[Concatenate[Session, P], None]:
    """The gateway has acted, and may have charged: a full disk must not say otherwise."""

    def run(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> None:
        # A machine that only runs verbs has no cache, and is not given one.
        with suppress(Problem):
            if session.store.cache.is_ready:
                step(session, *args, **kwargs)

    return run


@best_effort
def cache_cases(session: Session, cases: list[Case]) -> None:

    sync.pull.record_cases(session.sync_context, cases)


@best_effort
def cache_call(session: Session, call: Call, asked_at: float) -> None:

    store.writes.save_call(session.store, call, asked_at)
