"""Following a canary or a deploy to its verdict, and acting on it if asked."""

import math
import threading
import time
from collections.abc import Callable

from pinecall_tui.actions.session import Session
from pinecall_tui.actions.ship.end import promote, stop
from pinecall_tui.actions.ship.status import status
from pinecall_tui.core.errors import Unreachable
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.ship.notes import BETTER, WORSE
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.ship.status import ShipStatus

LOOK_EVERY_S = 5.0
# Longer than all of a start's requests may take, so that a colleague's is never undone under them.
_START_GIVEN_UP_S = 180


def watch(
    session: Session,
    seen: ShipStatus,
    report: Callable[[ShipStatus | Unreachable], None],
    *,
    group: Group | None = None,
    auto: bool = False,
    timeout_s: float = math.inf,
    stopped: threading.Event | None = None,
) -> ShipStatus:
    """Until the verdict, or until a person is needed. `auto` never acts on another canary.

    An outage is reported and waited out. It is raised only if the time ends during it.
    """
    stopped, deadline = stopped or threading.Event(), time.monotonic() + timeout_s
    now = seen
    while True:
        outage = None
        try:
            now = status(session, seen.agent, group)
            if not _is_same_change(seen, now):
                return now
            if auto and not stopped.is_set() and (ended := _act(session, now)):
                return ended
            if not (now.is_gathering or _is_starting(now)):
                return now
            seen = now
        except Unreachable as problem:
            outage = problem
        report(outage or now)
        left = deadline - time.monotonic()
        wait_s = max(LOOK_EVERY_S, (outage and outage.retry_after) or 0)
        if left <= 0 or stopped.wait(min(wait_s, left)):
            if outage:
                raise outage
            return now


def _is_same_change(seen: ShipStatus, now: ShipStatus) -> bool:
    if seen.deploy or now.deploy:
        return seen.since == now.since
    return _candidate_of(seen) == _candidate_of(now)


def _candidate_of(found: ShipStatus) -> int | None:
    if found.shipment:
        return found.shipment.candidate.number
    return found.rollout.canary_version.number + 1 if found.state == Phase.STARTING else None


def _is_starting(now: ShipStatus) -> bool:
    canary = now.rollout.canary
    is_recent = canary is not None and now.read_at - canary.set_at < _START_GIVEN_UP_S
    return now.state == Phase.STARTING and is_recent and not now.saves


def _act(session: Session, now: ShipStatus) -> ShipStatus | None:
    """A colleague's save, and a canary that somebody has paused, are for a person to decide."""
    canary = now.rollout.canary
    if not (canary and now.has_canary) or now.saves or _is_starting(now):
        return None
    if now.state in (Phase.STARTING, Phase.STOPPING):
        return stop(session, now)
    if now.state == Phase.PROMOTING or (now.verdict == BETTER and canary.share):
        return promote(session, now)
    return stop(session, now) if now.verdict == WORSE else None
