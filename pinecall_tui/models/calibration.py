"""How often people agreed with a judge."""

from typing import NamedTuple

from pinecall_tui.core.text import Json


class Agreement(NamedTuple):
    judge: str
    labelled: int
    compared: int
    agreed: int
    rate: float | None
    # None until the gateway has compared enough labels to say.
    is_trusted: bool | None

    @classmethod
    def from_wire(cls, wire: Json) -> "Agreement":
        counts = (wire["labelled"], wire["compared"], wire["agreed"])
        return cls(wire["judge"], *counts, wire.get("rate"), wire.get("trusted"))

    @property
    def is_often_wrong(self) -> bool:
        return self.is_trusted is False


def agreements_of(calibration: Json) -> dict[str, Agreement]:
    return {one["judge"]: Agreement.from_wire(one) for one in calibration.get("judges") or ()}
