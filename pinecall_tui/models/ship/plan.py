"""What `ship start` shows, and so exactly what it puts on a share of the calls."""

from dataclasses import dataclass

from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.settings.versions import YOURS, Change, differing_knobs
from pinecall_tui.models.ship.rollout import Rollout


@dataclass(frozen=True)
class StartPlan:
    # As it was read. Its canary, if it has one, is of a step that was cut short.
    rollout: Rollout
    change: Change
    share: int
    group: Group | None
    # The group's latest on this computer.
    proof: Proof | None

    @property
    def agent(self) -> str:
        return self.rollout.agent

    @property
    def unproven_knobs(self) -> list[str]:
        """Where the candidate differs from the settings on which a proof plays its after side."""
        return differing_knobs(self.change.corner.settings.in_effect(YOURS), self.change.config)
