"""A chart's vertical scale: round ends, and the row of each value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_ROWS_A_TICK = 3
# Or a wobble of one part in a thousand would fill the pane.
_LEAST_SPAN = 0.1


@dataclass(frozen=True)
class Scale:
    """Row 0 is the lowest. The ends are whole numbers of steps."""

    step: float
    lowest: int
    highest: int
    rows: int

    @classmethod
    def of(cls, values: Sequence[float], rows: int, finest: float) -> "Scale":
        """It starts just under the values, or a fall from 95% to 85% would not show."""
        top = max(*values, finest)
        bottom = min(*values, top * (1 - _LEAST_SPAN))
        bottom = min(bottom, 0) if bottom < top / 4 else bottom
        rough = max((top - bottom) / max(rows // 2, 5), finest)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= rough * 0.999)
        return cls(step, math.floor(bottom / step + 1e-9), math.ceil(top / step - 1e-9), rows)

    def row_of(self, value: float) -> int:
        share = (value / self.step - self.lowest) / max(self.highest - self.lowest, 1)
        return round(share * (self.rows - 1))

    @property
    def ticks(self) -> dict[int, float]:
        """By row: both ends, and evenly spaced round values between them."""
        steps = max(self.highest - self.lowest, 1)
        strides = (stride for stride in range(1, steps) if steps % stride == 0)
        stride = next((s for s in strides if s * self.rows >= _ROWS_A_TICK * steps), steps)
        values = (at * self.step for at in range(self.lowest, self.highest + 1, stride))
        return {self.row_of(value): value for value in values}
