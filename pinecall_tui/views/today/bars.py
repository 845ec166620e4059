"""Daily values as bars, one row high or a few, to compare many at a glance."""

from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.views.lines import Role, Span

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_NO_VALUE = "·"


@dataclass(frozen=True)
class Bars:
    values: Sequence[float | None]
    # The bars from this one on have `role`, and the earlier ones are muted.
    since: int
    role: Role = "accent"
    least: float = 0
    # By default the largest value.
    most: float | None = None

    @property
    def top(self) -> float:
        return self.most or max((value for value in self.values if value), default=1)

    def rows(self, height: int, day_width: int) -> list[list[Span]]:
        """Top row first. The least value still shows, since a dot means that there is none."""
        span, thickness = (self.top - self.least) or 1, max(day_width - 1, 1)

        def cell(at: int, row: int) -> Span:
            if (value := self.values[at]) is None:
                return ((_NO_VALUE if row == 0 else "").center(thickness).ljust(day_width), "muted")
            eighths = max(round((value - self.least) / span * 8 * height), 1) - 8 * row
            bar = _EIGHTHS[min(max(eighths, 0), 8)] * thickness
            return (bar.ljust(day_width), self.role if at >= self.since else "muted")

        places = range(len(self.values))
        return [[cell(at, row) for at in places] for row in reversed(range(height))]
