"""A case that is being shrunk, at any moment or at the end."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.shrink_rule import Cut, Tally


class Ending(StrEnum):
    """The values are what `--json` prints."""

    MINIMAL = "minimal"
    CAP = "cap"
    STOPPED = "stopped"
    NOT_BROKEN = "did not break"
    ERROR = "error"


@dataclass(frozen=True)
class Shrinking:
    case: Case
    max_plays: int
    # The case as it is played, with any repair.
    whole: Json = field(repr=False)
    # What is going on, until there is an ending.
    stage: str = ""
    plays: int = 0
    # Of the agent's model alone: the gateway does not price a run's judges.
    cost_usd: float = 0.0
    # The judge or check that must break, why it did, and the best cut with its plays. They are
    # set once the whole case has broken.
    judge: str | None = None
    reason: str = ""
    kept: Cut = ()
    tally: Tally = field(default_factory=Tally)
    ending: Ending | None = None
    # For NOT_BROKEN and ERROR.
    cause: str = ""
    golden: Json | None = field(default=None, repr=False)
    path: Path | None = None
    warnings: tuple[str, ...] = ()

    @property
    def turns(self) -> list[Json]:
        return list(self.whole.get("turns") or ())

    @property
    def exit_code(self) -> int:
        return 0 if self.path and self.ending != Ending.ERROR else 2

    @property
    def wire(self) -> Json:
        went = [turn for at, turn in enumerate(self.turns) if self.kept and at not in self.kept]
        return {
            "golden": self.golden,
            "from_turns": len(self.turns),
            "plays": self.plays,
            "path": self.path and str(self.path.absolute()),
            "case": self.case.name,
            "judge": self.judge,
            "reason": self.reason,
            "dropped": went,
            "broke": self.tally.broke,
            "held": self.tally.held,
            "ending": self.ending,
            "cause": self.cause,
            "cost_usd": self.cost_usd,
            "warnings": list(self.warnings),
        }
