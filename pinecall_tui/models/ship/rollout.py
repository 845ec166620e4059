"""Production's versions and its canary, read as a step of `ship`."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from pinecall_tui.core.text import Json
from pinecall_tui.models.settings.versions import ALL_CALLS, Canary, Version
from pinecall_tui.models.ship.notes import Shipment, shipments_in

STARTING_NOTE = (
    "ship: starting; every call stays on this version. If this lasts, run `pinecall-tui ship stop`"
)


class Phase(StrEnum):
    """The values are what `--json` prints."""

    IDLE = "idle"
    RUNNING = "running"
    # A command is between two of its requests, or was cut off there.
    STARTING = "starting"
    PROMOTING = "promoting"
    STOPPING = "stopping"
    # A canary that `ship` did not start.
    FOREIGN = "foreign"

    @property
    def is_half_done(self) -> bool:
        return self in (Phase.STARTING, Phase.PROMOTING, Phase.STOPPING)


def is_start_pin(canary: Canary) -> bool:
    return (canary.note, canary.share) == (STARTING_NOTE, ALL_CALLS)


@dataclass(frozen=True)
class Rollout:
    agent: str
    # Production's, newest first.
    history: Sequence[Version]
    canary: Canary | None

    @property
    def newest(self) -> Version:
        return self.history[0] if self.history else Version()

    @cached_property
    def shipments(self) -> list[Shipment]:
        """Newest first."""
        return shipments_in(self.history)

    @cached_property
    def shipment(self) -> Shipment | None:
        """The one that the canary is for. None too while `start` has yet to save its candidate."""
        if self.canary is None:
            return None
        number = self.canary.version.number + is_start_pin(self.canary)
        found = next((s for s in self.shipments if s.candidate.number == number), None)
        if found is None or is_start_pin(self.canary):
            return found
        is_put_back = found.ending and found.ending.set_at < self.canary.set_at
        return found if found.control and not is_put_back else None

    @property
    def phase(self) -> Phase:
        if self.canary is None:
            return Phase.IDLE
        if is_start_pin(self.canary):
            return Phase.STARTING
        if self.shipment is None:
            return Phase.FOREIGN
        if self.shipment.ending is None:
            return Phase.RUNNING
        return Phase.PROMOTING if self.shipment.promoted_on else Phase.STOPPING

    @property
    def settled(self) -> Version:
        """What every call gets if the canary ends with no more said: never a colleague's save."""
        if self.canary is None:
            return self.newest
        if self.phase == Phase.STARTING:
            return self.canary.version
        if self.shipment is None:
            return self.canary.control
        return self.shipment.ending or self.shipment.control or self.shipment.base

    @property
    def saves(self) -> list[Version]:
        """What somebody saved under our canary, oldest first."""
        settled = self.settled
        later = [version for version in reversed(self.history) if version.number > settled.number]
        if self.phase == Phase.STARTING:
            candidate = self.shipment and self.shipment.candidate
            return [v for v in later if v != candidate and v.config != settled.config]
        return [] if self.phase == Phase.FOREIGN else later

    @property
    def canary_version(self) -> Version:
        return self.canary.version if self.canary else Version()

    @property
    def before_canary(self) -> Version:
        """What production had before the candidate."""
        return self.shipment.base if self.shipment else self.settled

    def promoted_config(self, keeps_saves: bool) -> Json:
        """What every call gets after `promote`."""
        if self.shipment is None:
            return self.canary_version.config
        return self.shipment.laid_over(self._kept(keeps_saves))

    def stopped_config(self, keeps_saves: bool) -> Json:
        """What every call gets after `stop`. A save may have been built on the candidate."""
        if not (keeps_saves and self.saves):
            return self.before_canary.config
        saved = self.saves[-1].config
        return self.shipment.taken_out_of(saved) if self.shipment else saved

    def _kept(self, keeps_saves: bool) -> Json:
        return (self.saves[-1] if keeps_saves and self.saves else self.settled).config

    def is_same_step(self, other: "Rollout") -> bool:
        """Nothing has changed between the two readings, unless the share."""
        steps = {
            (read.newest.number, read.phase, read.canary and read.canary.version.number)
            for read in (self, other)
        }
        return len(steps) == 1
