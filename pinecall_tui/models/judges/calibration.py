"""How often people agreed with a judge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pinecall_tui.models.chance import BEYOND_CHANCE, paired_evidence
from pinecall_tui.models.wire.judges import AgreementRow, CalibrationReply


class Agreement(NamedTuple):
    judge: str
    labelled: int
    compared: int
    agreed: int
    rate: float | None
    # None until the gateway has compared enough labels to say.
    is_trusted: bool | None

    @classmethod
    def from_wire(cls, wire: AgreementRow) -> "Agreement":
        counts = (wire["labelled"], wire["compared"], wire["agreed"])
        return cls(wire["judge"], *counts, wire.get("rate"), wire.get("trusted"))

    @property
    def is_often_wrong(self) -> bool:
        return self.is_trusted is False


def agreements_of(calibration: CalibrationReply | None) -> dict[str, Agreement]:
    rows = calibration["judges"] if calibration else []
    return {row["judge"]: Agreement.from_wire(row) for row in rows}


class Pair(NamedTuple):
    """Whether a call held, by a person and by the judge."""

    call: str
    label: bool
    # None when the judge has said neither.
    verdict: bool | None

    @property
    def is_disagreement(self) -> bool:
        return self.verdict is not None and self.verdict != self.label


class Matrix(NamedTuple):
    """A confusion matrix."""

    both_held: int
    # The judge broke a call that the person held.
    false_alarms: int
    # The judge held a call that the person broke.
    missed: int
    both_broken: int

    @classmethod
    def of(cls, pairs: Iterable[Pair]) -> "Matrix":
        said = [(pair.label, pair.verdict) for pair in pairs]
        cells = ((True, True), (True, False), (False, True), (False, False))
        return cls(*map(said.count, cells))

    @property
    def compared(self) -> int:
        return sum(self)

    @property
    def agreed(self) -> int:
        return self.both_held + self.both_broken

    @property
    def kappa(self) -> float | None:
        """Cohen's. None when both always said the same one thing, which chance would too."""
        total = self.compared
        by_person, by_judge = self.both_held + self.false_alarms, self.both_held + self.missed
        by_chance = by_person * by_judge + (total - by_person) * (total - by_judge)
        room = total * total - by_chance
        return (total * self.agreed - by_chance) / room if room else None


@dataclass(frozen=True)
class Comparison:
    """The same labels against the saved judge and against a trial."""

    before: Sequence[Pair]
    after: Sequence[Pair]

    def _turned(self, *, to_agree: bool) -> list[str]:
        was = {pair.call: pair.verdict for pair in self.before}
        return [
            pair.call
            for pair in self.after
            if was.get(pair.call) is not None
            and (was[pair.call] == pair.label) != to_agree
            and (pair.verdict == pair.label) == to_agree
        ]

    @property
    def fixed(self) -> list[str]:
        return self._turned(to_agree=True)

    @property
    def lost(self) -> list[str]:
        """With those that it no longer answers, or a judge could improve by saying nothing."""
        return self._turned(to_agree=False)

    @property
    def is_beyond_chance(self) -> bool:
        fewer, more = sorted((len(self.fixed), len(self.lost)))
        return paired_evidence(more, fewer) >= BEYOND_CHANCE
