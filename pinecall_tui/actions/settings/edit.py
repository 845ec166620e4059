"""Reading and changing an agent's settings: `read_corner(...).changed(knobs)`, then `write`."""

from pinecall_tui import gateway, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import GatewayProblem, Problem, Refused, Unreachable
from pinecall_tui.core.text import Json, command, listed
from pinecall_tui.models.knobs import name_of
from pinecall_tui.models.secrets import masked_options, secrets_in, unmasked
from pinecall_tui.models.settings import (
    CORNER_NAMES,
    CORNERS,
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


class Moved(Problem):
    """Somebody saved a version after the one that the change was made on."""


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


def check(session: Session, change: Change) -> None:
    """Raise if the change cannot be made, before the user is asked to confirm it."""
    corner = change.corner
    if reason := why_not_write(session, corner.name):
        raise Problem(reason)
    if not change.knobs:
        raise Problem(f"This would change nothing in {corner.title}, so nothing was written.")
    if fixed := [name_of(knob) for knob in change.knobs if corner.settings.fixes(knob)]:
        raise Problem(
            f"{corner.agent} fixes {listed(fixed)} in its code, which wins over every setting. "
            "Change it there."
        )


def write(session: Session, change: Change) -> Corner:
    """Returns the updated corner. Never retried, and never over a version that was not read."""

    corner = change.corner
    over = Version(corner.version.number, _with_secrets(session, change), note=change.note)
    try:
        saved = gateway.settings.write_settings(
            session.home_gateway, corner.agent, corner.name, over
        )
    except Refused as refusal:
        if refusal.status != 409 or "this corner is at" not in refusal.detail:
            raise
        refresh_cache(session, corner.agent)
        raise Moved(
            f"{corner.title.capitalize()} has moved since v{over.number} was read, and nothing "
            "was written. Try again to see the change against what is there now."
        ) from None
    except Unreachable as problem:
        raise Unreachable(f"{problem} If the change arrived, the history shows it.") from None
    refresh_cache(session, corner.agent)
    # For a key that may change only words, the gateway silently keeps what was to be cleared.
    if kept := sorted(saved.corner(corner.name).config.keys() - change.config.keys()):
        raise Problem(
            f"The gateway kept {listed([name_of(knob) for knob in kept])}: clearing that takes "
            "the pipeline permission, which an admin can grant. Any other change was saved."
        )
    return Corner(corner.agent, corner.name, saved)


def _with_secrets(session: Session, change: Change) -> Json:
    """A change that was made from the cache has masks, which the gateway must never be given."""
    corner, config = change.corner, change.config
    if masked_options(config):
        now = read_settings(session, corner.agent)
        for name in CORNERS:
            config = unmasked(config, secrets_in(now.corner(name).config))
    if masked_options(config):
        for version in read_versions(session, corner.agent, corner.name, offline=False):
            config = unmasked(config, secrets_in(version.config))
    if unknown := masked_options(config):
        raise Problem(
            f"{listed(unknown)} contains a mask that matches no secret of {corner.agent}, so "
            "nothing was written. Give its real value."
        )
    return config


def plan_push(target: Corner, source: str, *, replace: bool = False, note: str = "") -> Change:
    """Another corner's own knobs, laid over the target's."""
    version = target.settings.corner(source)
    if not version.config:
        name = CORNER_NAMES[source].capitalize()
        raise Problem(f"{name} sets nothing for {target.agent}, so there is nothing to push.")
    note = (
        note or version.note or f"pushed from a {'personal' if source == YOURS else source} corner"
    )
    return (target.replaced if replace else target.changed)(version.config, note)


def plan_rollback(corner: Corner, version: Version, note: str = "") -> Change:
    return corner.replaced(version.config, note or f"rollback to v{version.number}")


def overruled_knobs(session: Session, change: Change, since: int) -> list[str]:
    """The knobs of this change that somebody else has changed after version `since`."""
    corner = change.corner
    versions = read_versions(session, corner.agent, corner.name, offline=False)
    theirs: set[str] = set()
    for newer, older in zip(versions, [*versions[1:], Version()], strict=False):
        if newer.number > since and newer.author != session.identity.actor:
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
    knobs = differing_knobs(settings.in_effect(YOURS), settings.in_effect(TEAM))
    if not knobs:
        return None
    return (
        f"CI runs on the team's settings, which differ from yours in {listed(knobs)}. "
        "Hand yours over with "
        f"`{command('pinecall-tui', 'agent', 'push', '--team', agent=agent)}`."
    )
