"""The one path of every write to settings: `check` before the user is asked, then `write`."""

from pinecall_tui import gateway, store
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import (
    read_corner,
    read_settings,
    read_versions,
    refresh_cache,
    why_not_write,
)
from pinecall_tui.core.errors import GatewayProblem, Problem, Refused, Unreachable
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.settings.knobs import name_of
from pinecall_tui.models.settings.secrets import masked_options, secrets_in, unmasked
from pinecall_tui.models.settings.versions import (
    CORNERS,
    PRODUCTION,
    TEAM,
    YOURS,
    Canary,
    Change,
    Corner,
    Version,
    environment_of,
)
from pinecall_tui.models.wire.settings import SettingsRow
from pinecall_tui.views.canaries import ship_command, split_words, why_no_write


class Moved(Problem):
    """Somebody saved a version after the one that the change was made on."""


def why_not_change(session: Session, corner: Corner) -> str | None:
    """Why nothing can be written to this corner as it was read."""
    if reason := why_not_write(session, corner.name):
        return reason
    if corner.canary and not corner.is_pinned_by_us:
        return _canary_in_the_way(corner, corner.canary)
    return None


def _canary_in_the_way(corner: Corner, canary: Canary) -> str:
    return f"{why_no_write(corner, canary)} {how_to_end(corner, canary)}"


def how_to_end(corner: Corner, canary: Canary) -> str:
    """The only place that tells the user how to end a canary."""
    if corner.name == PRODUCTION:
        stop, promote = (ship_command(verb, corner.agent) for verb in ("stop", "promote"))
        return f"End it first: `{stop}` takes it away, and `{promote}` gives it to every call."
    routes, version, control = gateway.settings, canary.version.number, canary.control.number
    path = routes.END_CANARY.path.format(slug=corner.agent)
    end = f"DELETE {path}{'?team=true' * (corner.name == TEAM)}"
    header = f"pinecall-env: {environment_of(corner.name)}"
    advice = (
        f"End it first, through the gateway's API with the header `{header}`: "
        f"{end} gives v{max(version, control)} to every call."
    )
    if not (canary.is_newest and control):
        return advice
    rollback = routes.ROLLBACK.path.format(slug=corner.agent)
    body = f'{{"version": {control}, "team": {str(corner.name != YOURS).lower()}}}'
    return f"{advice} To withdraw v{version} instead, POST {body} to {rollback} before that."


def check(session: Session, change: Change) -> None:
    """Raise if the change cannot be made, before the user is asked to confirm it."""
    _refuse_unless_allowed(session, change)
    if not change.knobs:
        raise Problem(
            f"This would change nothing in {change.corner.title}, so nothing was written."
        )


def _refuse_unless_allowed(session: Session, change: Change) -> None:
    corner = change.corner
    if reason := why_not_change(session, corner):
        raise Problem(reason)
    if fixed := [name_of(knob) for knob in change.knobs if corner.settings.fixes(knob)]:
        raise Problem(
            f"{corner.agent} fixes {listed(fixed)} in its code, which wins over every setting. "
            "Change it there."
        )


def write(session: Session, change: Change) -> Corner:
    """The updated corner. Never retried, never over an unread version, never under a canary."""
    _refuse_unless_allowed(session, change)
    try:
        saved = _write(session, change)
    except Unreachable:
        raise
    except Problem:
        refresh_cache(session, change.corner.agent)
        raise
    refresh_cache(session, saved.agent)
    # For a key that may change only words, the gateway silently keeps what was to be cleared.
    if kept := sorted(saved.version.config.keys() - change.config.keys()):
        raise Problem(
            f"The gateway kept {listed([name_of(knob) for knob in kept])}: clearing that takes "
            "the pipeline permission, which an admin can grant. Any other change was saved."
        )
    return saved


def _write(session: Session, change: Change) -> Corner:
    corner, config = change.corner, _with_secrets(session, change)
    if corner.is_pinned_by_us:
        now = read_corner(session, corner.agent, corner.name)
        if now.newest.number != corner.newest.number:
            raise _moved(corner, corner.newest.number)
        corner = unpin(session, now)
    with store.saves.one_at_a_time(session.store):
        refuse_under_canary(session, corner)
        number = corner.newest.number
        save = store.saves.Save(corner.agent, corner.name, number + 1)
        # It stays after a kill, Ctrl+C or a lost reply, for `finish_saves`.
        store.saves.begin(session.store, save)
        try:
            row = put_version(session, corner, Version(number, config, note=change.note))
        except (Refused, Moved):
            store.saves.end(session.store, save)
            raise
        saved = Corner(corner.agent, corner.name, corner.settings.after_save(corner.name, row))
        undone = _undo_if_canary_started(session, saved) if saved.newest.number != number else None
        store.saves.end(session.store, save)
    if undone:
        raise Problem(undone)
    return saved


def finish_saves(session: Session) -> list[str]:
    """Check the saves that were cut short. A sentence for each that a canary had started under."""
    if not store.saves.unchecked(session.store):
        return []
    sentences = []
    with store.saves.one_at_a_time(session.store):
        for save in store.saves.unchecked(session.store):
            try:
                corner = read_corner(session, save.agent, save.corner)
                canary, newest = corner.canary, corner.newest
                # A canary that was set or changed since is its author's choice, as is a later save.
                is_under_it = canary is not None and canary.set_at <= newest.set_at
                is_ours = (newest.number, newest.author) == (save.number, session.identity.name)
                if is_under_it and is_ours and (undone := _undo_if_canary_started(session, corner)):
                    sentences.append(f"A save of {save.agent} was cut short. {undone}")
                    refresh_cache(session, save.agent)
            except GatewayProblem:  # the next time tries again
                continue
            except Problem as problem:
                sentences.append(str(problem))
                continue
            store.saves.end(session.store, save)
    return sentences


def refuse_under_canary(session: Session, corner: Corner) -> None:
    """Asks the gateway: starting a canary saves no version, so `if_version` does not notice it."""
    try:
        canary = gateway.settings.read_canary(session.home_gateway, corner.agent, corner.name)
    except Refused as refusal:
        raise Problem(
            f"Nothing was written: a save could release a canary, and that of {corner.title} "
            f"cannot be read. {refusal}"
        ) from None
    if canary:
        raise Problem(_canary_in_the_way(corner, canary))


def put_version(session: Session, corner: Corner, over: Version) -> SettingsRow | None:
    """The bare request, for a caller that has dealt with the canary itself."""
    try:
        row = gateway.settings.write_settings(session.home_gateway, corner.agent, corner.name, over)
    except Refused as refusal:
        if refusal.status != 409 or "this corner is at" not in refusal.detail:
            raise
        raise _moved(corner, over.number) from None
    except Unreachable as problem:
        raise Unreachable(f"{problem} If the change arrived, the history shows it.") from None
    # A save that changes nothing is answered with the version that was there.
    if (version := Version.from_wire(row)).number != over.number:
        store.saves.note_ours(
            session.store, store.saves.Save(corner.agent, corner.name, version.number)
        )
    return row


def _moved(corner: Corner, number: int) -> Moved:
    return Moved(
        f"{corner.title.capitalize()} has moved since v{number} was read, and nothing was "
        "written. Try again to see the change against what is there now."
    )


def _undo_if_canary_started(session: Session, saved: Corner) -> str | None:
    """The gateway cannot make a save depend on there being no canary, so one can start under it.

    It says so when it has undone the save.
    """
    client, agent, number = session.home_gateway, saved.agent, saved.newest.number
    try:
        canary = gateway.settings.read_canary(client, agent, saved.name)
    except GatewayProblem as problem:
        raise Unreachable(
            f"v{number} of {saved.title} was saved, but a canary that started meanwhile could not "
            f"be ruled out. {problem} Run `pinecall-tui sync`, which checks that."
        ) from None
    if canary is None or canary.control.number != number or canary.is_newest:
        return None
    lead = (
        f"A canary started on v{canary.version.number} of {saved.title} while v{number} was saved."
    )
    try:
        versions = gateway.settings.read_history(client, agent, saved.name)
        others = (old for old in versions if old.number not in (number, canary.version.number))
        control = next(others, Version())
        note = f"undo v{number}: a canary started while it was saved"
        put_version(session, saved, Version(number, control.config, note=note))
    except Problem as problem:
        raise Problem(
            f"{lead} Now {split_words(canary)}, and undoing that failed. {problem}"
        ) from None
    return (
        f"{lead} Your change was undone: v{number + 1} gives the other calls what they had. Tell "
        f"{session.name_of(canary.author)} that ending the canary now gives v{number + 1} to all."
    )


def unpin(session: Session, corner: Corner) -> Corner:
    """End the pin that saving a baseline set, if it is there. Calls get the same throughout."""
    if not corner.is_pinned_by_us:
        return corner
    client, pinned, newest = session.home_gateway, corner.version, corner.newest
    if newest.config != pinned.config:
        try:
            put_version(session, corner, Version(newest.number, pinned.config, note=pinned.note))
        except Refused:
            # A save is checked against today's code and vendors. A copy is not, but loses the note.
            gateway.settings.copy_version(client, corner.agent, corner.name, pinned.number)
    gateway.settings.end_canary(client, corner.agent, corner.name)
    return read_corner(session, corner.agent, corner.name)


def _with_secrets(session: Session, change: Change) -> Json:
    """A change that was made from the cache has masks, which the gateway must never be given."""
    corner, config = change.corner, change.config
    if masked_options(config):
        now = read_settings(session, corner.agent)
        for name in CORNERS:
            config = unmasked(config, secrets_in(now.current(name).config))
    if masked_options(config):
        for version in read_versions(session, corner.agent, corner.name, offline=False):
            config = unmasked(config, secrets_in(version.config))
    if unknown := masked_options(config):
        raise Problem(
            f"{listed(unknown)} contains a mask that matches no secret of {corner.agent}, so "
            "nothing was written. Give its real value."
        )
    return config
