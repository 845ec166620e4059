"""The requests that `ship` is made of. Callers are safe after each, whatever follows."""

from collections.abc import Iterator
from contextlib import contextmanager

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import read_corner, refresh_cache
from pinecall_tui.actions.settings.write import Moved, put_version
from pinecall_tui.actions.ship.status import read_rollout
from pinecall_tui.core.errors import Problem, Refused, Unreachable
from pinecall_tui.core.text import Json
from pinecall_tui.models.settings.versions import PRODUCTION, Version
from pinecall_tui.models.ship.rollout import Rollout
from pinecall_tui.views.canaries import ship_command


@contextmanager
def writing(session: Session, agent: str) -> Iterator[None]:
    try:
        yield
    except Unreachable as problem:
        cause = f"{problem} The step may be half done."
        says = "says what callers get, and how to finish it."
        raise Unreachable(
            f"{cause} `{ship_command('status', agent)}` {says}", retry_after=problem.retry_after
        ).worded_for_app(f"{cause} Once the gateway answers, the Ship screen {says}") from None
    except Problem:
        refresh_cache(session, agent)
        raise


def moved(agent: str) -> Moved:
    cause = f"Somebody changed {agent} in production meanwhile, so this went no further."
    return Moved(
        f"{cause} `{ship_command('status', agent)}` shows what is there now."
    ).worded_for_app(f"{cause} Look at what is there now, then try again.")


def read_unchanged(session: Session, seen: Rollout) -> Rollout:
    """No request on a canary takes a precondition, so this comes right before one."""
    if not (now := read_rollout(session, seen.agent)).is_same_step(seen):
        raise moved(seen.agent)
    return now


def set_canary(session: Session, agent: str, version: Version, share: int, note: str) -> None:
    gateway.settings.set_canary(
        session.home_gateway, agent, PRODUCTION, version=version.number, share=share, note=note
    )


def end_canary(session: Session, agent: str) -> None:
    """Every call then gets the newest version."""
    gateway.settings.end_canary(session.home_gateway, agent, PRODUCTION)


def save(session: Session, agent: str, over: Version, config: Json, note: str) -> Version:
    """Only while `over` is the newest. The gateway answers with `over` if nothing would change."""
    corner = read_corner(session, agent, PRODUCTION)
    return Version.from_wire(put_version(session, corner, Version(over.number, config, note=note)))


def copy(session: Session, agent: str, over: Version, version: Version) -> Version:
    """Exact, and never refused for a vendor's sake. But it takes no note and no precondition."""
    copied = gateway.settings.copy_version(session.home_gateway, agent, PRODUCTION, version.number)
    if copied.number != over.number + 1:
        raise moved(agent)
    return copied


def restore(session: Session, agent: str, over: Version, version: Version, note: str) -> Version:
    """That version's settings as the newest, with the note if the gateway allows a save."""
    try:
        over = save(session, agent, over, version.config, note)
    except Refused:  # it checks a save against today's code and vendors
        return copy(session, agent, over, version)
    return over if over.config == version.config else copy(session, agent, over, version)
