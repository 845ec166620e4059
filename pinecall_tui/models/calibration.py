"""How often people agreed with a judge."""

from typing import NamedTuple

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
