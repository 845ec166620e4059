"""Which settings a run plays, and how it plays the team's on the user's own process."""

from dataclasses import dataclass

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings import edit, write
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.settings.versions import (
    ALL_CALLS,
    BASELINE_NOTE,
    CORNER_NAMES,
    CORNERS,
    PIN_NOTE,
    TEAM,
    YOURS,
    Canary,
    Settings,
    Version,
)
from pinecall_tui.views.canaries import split_words


@dataclass(frozen=True)
class RunVersions:
    """None when the key cannot read the settings."""

    # Of the process's corner: 0 when it is empty.
    own: int | None = None
    # The team's, under it.
    team: int | None = None
    # What the run leaves untested, for each canary that it meets.
    warnings: tuple[str, ...] = ()


def versions_to_play(
    session: Session, agent: str, corner: str, asked: int | None, *, is_spoken: bool
) -> RunVersions:
    """A run that names no version plays the newest but the canary's, which may be nobody's."""
    settings = None if edit.why_not_read(session) else edit.read_settings(session, agent)
    if is_spoken:
        versions = RunVersions()
        if settings and corner in CORNERS:
            versions = _spoken_versions(settings, corner)
        if asked not in (None, versions.own):
            raise Problem(
                "The gateway plays a spoken run on the current settings, whichever version it is "
                "given. Drop --version, or drop --voice."
            )
        return versions
    if settings is None:
        return RunVersions(asked)
    if corner not in CORNERS:
        return RunVersions(asked, settings.control(TEAM).number)
    played = {corner: settings.current(corner).number if asked is None else asked}
    if corner == YOURS:
        played[TEAM] = settings.control(TEAM).number
    warnings = (_canary_warning(settings, name, number) for name, number in played.items())
    return RunVersions(played[corner], settings.control(TEAM).number, tuple(filter(None, warnings)))


def _spoken_versions(settings: Settings, corner: str) -> RunVersions:
    """A spoken run's calls are split by a canary like any others, so no one version is played."""
    numbers: dict[str, int | None] = {}
    warnings = []
    for name in dict.fromkeys([corner, TEAM] if corner == YOURS else [corner]):
        numbers[name] = settings.current(name).number
        if (canary := settings.canaries.get(name)) and 0 < canary.share < ALL_CALLS:
            numbers[name] = None
            warnings.append(f"{_has_canary(name, canary)} This run's calls are split the same way.")
    return RunVersions(numbers[corner], numbers.get(TEAM), tuple(warnings))


def _has_canary(corner: str, canary: Canary) -> str:
    return f"{CORNER_NAMES[corner].capitalize()} has a canary: {split_words(canary)}."


def _canary_warning(settings: Settings, corner: str, played: int) -> str | None:
    canary = settings.canaries.get(corner)
    if canary is None or canary.share_of(Version(played)) == ALL_CALLS:
        return None
    what = f"its v{played}" if played else "none of its settings"
    return f"{_has_canary(corner, canary)} This run plays {what}."


def baseline_version(session: Session, agent: str) -> int:
    """A version of the user's corner that sets nothing: a run that names it plays the team's.

    One is saved only if the history has none. The user's calls get the same settings after
    every request, so it may be killed anywhere, and the next call or write finishes the job.
    """
    corner = write.unpin(session, edit.read_corner(session, agent, YOURS))
    for version in edit.read_versions(session, agent, YOURS, offline=False):
        if not version.config:
            return version.number
    if not corner.newest.number:
        return write.write(session, corner.replaced({}, BASELINE_NOTE)).newest.number
    if reason := write.why_not_change(session, corner):
        raise Problem(reason)
    own = corner.newest.number
    gateway.settings.set_canary(
        session.home_gateway, agent, YOURS, version=own, share=ALL_CALLS, note=PIN_NOTE
    )
    try:
        write.put_version(session, corner, Version(own, {}, note=BASELINE_NOTE))
    except (Refused, write.Moved):
        # Nothing of ours is under the pin, so ending it leaves the corner as it would have been.
        gateway.settings.end_canary(session.home_gateway, agent, YOURS)
        raise
    write.unpin(session, edit.read_corner(session, agent, YOURS))
    edit.refresh_cache(session, agent)
    return own + 1
