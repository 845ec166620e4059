"""Reading production's rollout, and what the judges say of the change."""

import time

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.settings.versions import PRODUCTION
from pinecall_tui.models.ship.rollout import Rollout
from pinecall_tui.models.ship.status import ShipStatus, subject_of
from pinecall_tui.store.ship import cached_status, deploys_of


def why_not_see(session: Session) -> str | None:
    identity = session.identity
    if identity.is_token:
        return "A server's token cannot read a canary. Use the key of a person."
    return identity.barred_from(PRODUCTION) or identity.lacks("pipeline", "words")


def why_not_ship(session: Session) -> str | None:
    return why_not_see(session) or session.identity.lacks("pipeline")


def require(session: Session, *, writes: bool) -> None:
    """The key as last seen may have been granted its access since."""
    why_not = why_not_ship if writes else why_not_see
    if why_not(session):
        session.identify()
    if reason := why_not(session):
        raise Problem(reason)


def read_rollout(session: Session, agent: str) -> Rollout:
    return sync.ship.read_rollout(session.home_gateway, agent)


def status(
    session: Session, agent: str, group: Group | None = None, *, offline: bool = False
) -> ShipStatus:
    """Of the canary, else of the latest shipment or deploy. With a group, of its own alone."""
    if offline:
        if (cached := cached_status(session.store, agent, group)) is None:
            raise Problem(
                why_not_see(session)
                or f"Nothing is cached about {agent} in production. Run `pinecall-tui sync`."
            )
        return cached
    require(session, writes=False)
    rollout = read_rollout(session, agent)
    subject = subject_of(rollout, deploys_of(session.store, agent), group)
    comparison = (
        sync.ship.read_comparison(session.home_gateway, rollout, subject) if subject else None
    )
    found = ShipStatus(rollout, subject, comparison, time.time())
    keep_cached(session, found)
    return found


@best_effort
def keep_cached(session: Session, found: ShipStatus) -> None:
    sync.settings.pull_settings(session.sync_context, found.agent)
    if found.subject and found.comparison:
        sync.ship.record_comparison(session.store, found.agent, found.subject, found.comparison)
