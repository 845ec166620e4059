"""A case's newest replay, and whether the settings that it played on still apply."""

from dataclasses import dataclass

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.models.settings.versions import TEAM, YOURS, Settings, Version


@dataclass(frozen=True)
class Replay:
    run: Run
    # The case's name in that run.
    golden: str

    @property
    def cell(self) -> Cell:
        """Of several models, the worst: the case held only if it held on each."""
        cells = [self.run.cells[self.golden, model] for model in self.run.models]
        return min(
            cells, key=lambda cell: (not cell.outcome.is_fault, cell.outcome == Outcome.HELD)
        )

    @property
    def is_repaired(self) -> bool:
        return bool(self.run.setup and self.golden in self.run.setup.repaired)

    def newer_settings(self, now: Settings | None) -> dict[str, Version]:
        """Each corner that it played on, or inherited from, and that has a newer version."""
        setup = self.run.setup
        if setup is None or now is None or setup.process.corner not in (YOURS, TEAM):
            return {}
        played = {TEAM: setup.team_version} | {setup.process.corner: setup.version}
        return {
            corner: now.current(corner)
            for corner, number in played.items()
            if number is not None and now.current(corner).number > number
        }
