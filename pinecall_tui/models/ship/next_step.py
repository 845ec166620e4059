"""The one step that the Ship screen suggests."""

from enum import StrEnum
from typing import NamedTuple

from pinecall_tui.models.groups.stages import Stage, StageName, Step
from pinecall_tui.models.settings.versions import CORNER_NAMES, TEAM, YOURS, Settings
from pinecall_tui.models.ship.notes import BETTER, WORSE
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.ship.status import ShipStatus


class Move(StrEnum):
    """The first six are named as the sub-verbs of `ship`."""

    START = "start"
    SHARE = "share"
    WATCH = "watch"
    PROMOTE = "promote"
    STOP = "stop"
    DEPLOYED = "deployed"
    OPEN_CANARY = "open the canary"
    OPEN_GROUP = "open the group"
    OPEN_SETTINGS = "open the settings"
    NONE = "none"


class NextMove(NamedTuple):
    move: Move
    words: str
    # The corner that a new canary would come from, and its version.
    source: str
    version: int


def next_move(
    status: ShipStatus, settings: Settings | None, stage: Stage | None, source: str | None
) -> NextMove:
    """`stage` is of the group that the user came from, and `source` the corner that they saw."""
    has_own = bool(settings and settings.current(YOURS).config)
    is_teams = not has_own or (stage and stage.name == StageName.WITH_TEAM)
    source = source or (TEAM if is_teams else YOURS)
    version = settings.current(source) if settings else status.rollout.newest
    shipment = status.shipment
    if status.has_canary:
        move, words = _with_canary(status)
    elif status.rollout.canary:
        move, words = (
            Move.OPEN_CANARY,
            "Another change has a canary, which must end first. Open it.",
        )
    elif shipment and status.verdict == WORSE and shipment.is_in(version.config):
        move = Move.OPEN_SETTINGS
        words = f"Take that change out of {CORNER_NAMES[source]}, which still has it."
    else:
        is_new = any(status.rollout.newest.config.get(k) != v for k, v in version.config.items())
        move, words = _with_none(status, stage, source, is_new=is_new)
    return NextMove(move, words, source, version.number)


def _with_canary(status: ShipStatus) -> tuple[Move, str]:
    canary = status.rollout.canary
    if status.saves:
        return Move.STOP, "Stop the canary, and choose whether that save is kept."
    known: dict[str, tuple[Move, str]] = {
        Phase.STARTING: (Move.STOP, "If nobody is starting it now, stop it to undo that."),
        Phase.PROMOTING: (Move.PROMOTE, "Promote it again, to finish that."),
        Phase.STOPPING: (Move.STOP, "Stop it again, to finish that."),
        BETTER: (Move.PROMOTE, "Promote it, to give it to every call."),
        WORSE: (Move.STOP, "Stop it, to take it away from real callers."),
    }
    if found := known.get(status.state) or known.get(status.verdict):
        return found
    if status.obstacle:
        return Move.NONE, "No verdict can come, so promote or stop it by your own judgment."
    if canary and not canary.share:
        return Move.SHARE, "Give it a share of the calls again."
    return Move.WATCH, "Wait, widen it, or switch auto on to act on the verdict."


def _with_none(
    status: ShipStatus, stage: Stage | None, source: str, *, is_new: bool
) -> tuple[Move, str]:
    start = f"Start a canary with the settings of {CORNER_NAMES[source]}."
    if stage and stage.step == Step.DEPLOY:
        return Move.DEPLOYED, "Once the code is in production, mark it as deployed."
    if is_new and (stage.step in (Step.SHIP, Step.HAND_OVER) if stage else not status.fix):
        return Move.START, start
    if status.deploy and status.verdict == WORSE:
        return Move.NONE, "Look at the broken calls, and consider deploying the earlier code."
    if status.is_gathering:
        return Move.NONE, "Wait for more calls. They are counted while the app is closed, too."
    if stage:
        return (Move.NONE if stage.step == Step.NONE else Move.OPEN_GROUP), stage.next_step
    if is_new:
        return Move.START, start
    if status.fix:
        return Move.OPEN_GROUP, "Open the group that it was for."
    return Move.NONE, f"Nothing to ship: production has all that {CORNER_NAMES[source]} sets."
