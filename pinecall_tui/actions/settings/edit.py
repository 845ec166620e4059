"""Reading an agent's settings and planning a change: `read_corner(...).changed(knobs)`."""

import dataclasses

from pinecall_tui import gateway, store, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import GatewayProblem, Problem
from pinecall_tui.core.text import command, listed
from pinecall_tui.models.settings.versions import (
    CORNER_NAMES,
    PRODUCTION,
    TEAM,
    YOURS,
    Change,
    Corner,
    Settings,
    Version,
    differing_knobs,
    environment_of,
)
from pinecall_tui.store.settings import SETTINGS, cached_history, cached_settings


def why_not_read(session: Session) -> str | None:
    return session.identity.lacks("pipeline", "words")


def why_not_write(session: Session, corner: str) -> str | None:
    if corner == YOURS and session.identity.is_token:
        return "A server's token has no corner of its own. It runs on the team's."
    return why_not_read(session) or session.identity.barred_from(environment_of(corner))


def corner_meant(session: Session, *, team: bool = False) -> str:
    """The one that a verb acts on."""
    if session.env == PRODUCTION:
        return PRODUCTION
    return TEAM if team or session.identity.is_token else YOURS


def read_settings(session: Session, agent: str, *, offline: bool = False) -> Settings:
    if offline:
        if (cached := cached_settings(session.store, agent)) is None:
            raise Problem(
                f"The settings of {agent} are not cached. While online, run `pinecall-tui sync` "
                "and then `pinecall-tui agent`."
            )
        return cached

    return gateway.settings.read_corners(session.home_gateway, agent, session.identity)


def read_corner(session: Session, agent: str, name: str, *, offline: bool = False) -> Corner:
    return Corner(agent, name, read_settings(session, agent, offline=offline))


def read_versions(session: Session, agent: str, name: str, *, offline: bool) -> list[Version]:
    if offline:
        return cached_history(session.store, agent, name)

    return gateway.settings.read_history(session.home_gateway, agent, name)


@best_effort
def refresh_cache(session: Session, agent: str) -> None:

    sync.settings.pull_settings(session.sync_context, agent)


def keep_cached(session: Session, corner: Corner) -> None:
    """What a verb has just read is what --offline answers next."""
    if cached_settings(session.store, corner.agent) == corner.settings.without_secrets():
        session.store.mark_fetched(SETTINGS, corner.agent)
    else:
        refresh_cache(session, corner.agent)


def plan_push(target: Corner, source: str, *, replace: bool = False, note: str = "") -> Change:
    """The knobs that another corner's calls get from it, laid over the target's."""
    version = target.settings.current(source)
    if not version.config:
        name = CORNER_NAMES[source].capitalize()
        raise Problem(f"{name} sets nothing for {target.agent}, so there is nothing to push.")
    note = (
        note or version.note or f"pushed from a {'personal' if source == YOURS else source} corner"
    )
    change = (target.replaced if replace else target.changed)(version.config, note)
    return dataclasses.replace(change, source=source)


def plan_rollback(corner: Corner, version: Version, note: str = "") -> Change:
    return corner.replaced(version.config, note or f"rollback to v{version.number}")


def overruled_knobs(session: Session, change: Change, since: int) -> list[str]:
    """The knobs of this change that somebody else has changed after version `since`."""
    corner = change.corner
    if corner.name == YOURS:
        return []
    versions = read_versions(session, corner.agent, corner.name, offline=False)
    theirs: set[str] = set()
    for newer, older in zip(versions, [*versions[1:], Version()], strict=False):
        # A save records only its author's name, which a colleague may share.
        save = store.saves.Save(corner.agent, corner.name, newer.number)
        is_ours = newer.author == session.identity.actor or store.saves.is_ours(session.store, save)
        if newer.number > since and not is_ours:
            theirs.update(differing_knobs(older.config, newer.config))
    return [knob for knob in change.knobs if knob in theirs]


def team_differs(session: Session, agent: str) -> str | None:
    """What to say after a green run on your corner. None when CI would run on the same."""
    if why_not_write(session, YOURS):
        return None
    try:
        settings = read_settings(session, agent)
    except GatewayProblem:  # an aside must not cost the user the run's result
        return None
    team = settings.control(TEAM).config
    knobs = differing_knobs(team | settings.current(YOURS).config, team)
    if not knobs:
        return None
    return (
        f"CI runs on the team's settings, which differ from yours in {listed(knobs)}. "
        "Hand yours over with "
        f"`{command('pinecall-tui', 'agent', 'push', '--team', agent=agent)}`."
    )
