"""Changing a canary's share, and ending it. Each acts only on the status that the user saw.

`keeps_saves` says what becomes of a colleague's save under the canary. None refuses to choose.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.ship import steps
from pinecall_tui.actions.ship.status import keep_cached, read_rollout, require, status
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.settings.versions import Version
from pinecall_tui.models.ship.counts import Period, periods_in, running_note, tallies_in
from pinecall_tui.models.ship.notes import WIDEST_SHARE, WORSE, promoted_note, stopped_note
from pinecall_tui.models.ship.rollout import Phase, Rollout
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.views.canaries import ship_command


def why_not_stop(seen: ShipStatus) -> str | None:
    if seen.has_canary:
        return None
    return (
        f"{seen.agent} has no canary{' for this group' * bool(seen.rollout.canary)} in production."
    )


def why_not_promote(seen: ShipStatus, *, force: bool = False, in_app: bool = False) -> str | None:
    if seen.state in (Phase.STARTING, Phase.STOPPING):
        return _half_done(seen, in_app)
    if seen.state == Phase.RUNNING and seen.verdict == WORSE and not force:
        force_it = f"press {key_name('ship.promote', 'P')} again" if in_app else "add --force"
        return f"{_is_worse(seen, in_app)} To give it to every caller all the same, {force_it}."
    return why_not_stop(seen)


def why_not_share(seen: ShipStatus, percent: int, *, in_app: bool = False) -> str | None:
    if not 0 <= percent <= WIDEST_SHARE:
        return f"A share is 0 to {WIDEST_SHARE}%. To give it to every caller, promote it."
    if not (seen.has_canary and seen.rollout.canary):
        return why_not_stop(seen)
    if seen.rollout.phase.is_half_done:
        return _half_done(seen, in_app)
    if seen.verdict == WORSE and percent > seen.rollout.canary.share:
        return _is_worse(seen, in_app)
    return None


def _how_to(verb: str, agent: str, in_app: bool) -> str:
    key = key_name("ship.promote", "P") if verb == "promote" else key_name("ship.stop", "x")
    return key if in_app else f"`{ship_command(verb, agent)}`"


def _half_done(seen: ShipStatus, in_app: bool) -> str:
    how = _how_to("promote" if seen.state == Phase.PROMOTING else "stop", seen.agent, in_app)
    return f"The canary is still {seen.state}. If that lasts, {'press' if in_app else 'run'} {how}."


def _is_worse(seen: ShipStatus, in_app: bool) -> str:
    stop = _how_to("stop", seen.agent, in_app)
    return f"The candidate is worse. {seen.reason} Take it away with {stop}."


def _refuse(why_not: Callable[..., str | None]) -> None:
    if reason := why_not():
        raise Problem(reason).worded_for_app(why_not(in_app=True))


def refuse_unseen_saves(seen: ShipStatus, keeps_saves: bool | None) -> None:
    if seen.saves and keeps_saves is None:
        save = seen.saves[-1]
        raise Problem(
            f"{save.author} saved v{save.number} during the canary, so nothing was changed. "
            f"Add --keep-save {save.number} or --drop-save {save.number}."
        )


def _read_again(session: Session, seen: ShipStatus) -> ShipStatus:
    """The verdict may have turned while the user was asked."""
    require(session, writes=True)
    if not (now := status(session, seen.agent)).rollout.is_same_step(seen.rollout):
        raise steps.moved(seen.agent)
    return now


def share(session: Session, seen: ShipStatus, percent: int) -> ShipStatus:
    _refuse(partial(why_not_share, seen, percent))
    now = _read_again(session, seen)
    _refuse(partial(why_not_share, now, percent))
    with steps.writing(session, seen.agent):
        reply = now.shipment and sync.ship.read_tallies(
            session.home_gateway, now.agent, now.shipment
        )
        canary = steps.read_unchanged(session, now.rollout).canary
        if canary and canary.share != percent:
            note = canary.note
            # Without its first count, a control that sets nothing must stay incomparable.
            if reply and now.comparison:
                note = running_note([*periods_in(canary), Period(canary.share, tallies_in(reply))])
            steps.set_canary(session, seen.agent, canary.version, percent, note)
        return status(session, seen.agent)


def promote(
    session: Session, seen: ShipStatus, *, keeps_saves: bool | None = None, force: bool = False
) -> ShipStatus:
    """Save the candidate's settings as the newest version, and then end the canary."""
    _refuse(partial(why_not_promote, seen, force=force))
    refuse_unseen_saves(seen, keeps_saves)
    now = _read_again(session, seen)
    _refuse(partial(why_not_promote, now, force=force))
    rollout, shipment = now.rollout, now.shipment
    config, newest = rollout.promoted_config(bool(keeps_saves)), rollout.newest
    with steps.writing(session, seen.agent):
        if config != newest.config:
            note = f"ship: gave every call the canary's v{rollout.canary_version.number}"
            if shipment:
                note = promoted_note(
                    shipment.candidate.number, now.verdict, shipment.fix, shipment.note
                )
            newest = steps.save(session, seen.agent, newest, config, note)
        return _end(session, now, newest)


def stop(session: Session, seen: ShipStatus, *, keeps_saves: bool | None = None) -> ShipStatus:
    """Make sure that the newest version lacks the candidate's change, and then end the canary."""
    if reason := why_not_stop(seen):
        raise Problem(reason)
    refuse_unseen_saves(seen, keeps_saves)
    require(session, writes=True)
    with steps.writing(session, seen.agent):
        rollout = steps.read_unchanged(session, seen.rollout)
        return _end(session, seen, _withdraw(session, rollout, bool(keeps_saves)))


def finish(session: Session, rollout: Rollout) -> None:
    """Undo a `start` that was cut short, or complete a `promote` or a `stop`. It has no saves."""
    is_starting = rollout.phase == Phase.STARTING
    newest = _withdraw(session, rollout, False) if is_starting else rollout.newest
    _end_canary_on(session, rollout, newest)


def _withdraw(session: Session, rollout: Rollout, keeps_saves: bool) -> Version:
    """Production's newest version, once it is what every call should get."""
    agent, newest, before = rollout.agent, rollout.newest, rollout.before_canary
    config, note = rollout.stopped_config(keeps_saves), stopped_note(rollout.canary_version.number)
    if rollout.phase == Phase.STARTING and not rollout.saves:
        # Also with no candidate yet: one that is still on its way is then refused as stale.
        has_control = rollout.shipment and rollout.shipment.control
        return newest if has_control else steps.copy(session, agent, newest, before)
    if config == newest.config:
        return newest
    if config == before.config and before.number:
        return steps.restore(session, agent, newest, before, note)
    return steps.save(session, agent, newest, config, note)


def _end_canary_on(session: Session, rollout: Rollout, newest: Version) -> None:
    """Ending it ships the newest version, so that must still be the one that we mean."""
    now = read_rollout(session, rollout.agent)
    is_other = now.canary and now.canary_version.number != rollout.canary_version.number
    if is_other or now.newest.number != newest.number:
        raise steps.moved(rollout.agent)
    steps.end_canary(session, rollout.agent)


def _end(session: Session, seen: ShipStatus, newest: Version) -> ShipStatus:
    """The result keeps the counts on which it was decided."""
    _end_canary_on(session, seen.rollout, newest)
    rollout = read_rollout(session, seen.agent)
    number = seen.shipment.candidate.number if seen.shipment else None
    subject = next((s for s in rollout.shipments if s.candidate.number == number), None)
    ended = replace(seen, rollout=rollout, subject=subject, read_at=time.time())
    keep_cached(session, ended)
    return ended
