"""A case's newest replay, and whether the settings that it played on still stand."""

from dataclasses import dataclass

from pinecall_tui.models.runs import FAULTS, HELD, Cell, Run
from pinecall_tui.models.settings import TEAM, YOURS, Settings, Version


@dataclass(frozen=True)
class Replay:
    run: Run
    # The case's name in that run.
    golden: str

    @property
    def cell(self) -> Cell:
        """Of several models, the worst: the case holds only if it holds on each."""
        cells = [self.run.cells[self.golden, model] for model in self.run.models]
        return min(cells, key=lambda cell: (cell.outcome not in FAULTS, cell.outcome == HELD))

    @property
    def is_repaired(self) -> bool:
        return bool(self.run.ask and self.golden in self.run.ask.repaired)

    def newer_settings(self, now: Settings | None) -> dict[str, Version]:
        """Each corner that it played on, or inherited from, and that has a newer version."""
        ask = self.run.ask
        if ask is None or now is None or ask.process.corner not in (YOURS, TEAM):
            return {}
        played = {TEAM: ask.team_version} | {ask.process.corner: ask.version}
        return {
            corner: now.corner(corner)
            for corner, number in played.items()
            if number is not None and now.corner(corner).number > number
        }
