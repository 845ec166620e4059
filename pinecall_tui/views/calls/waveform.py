"""A recording as a few rows: a time line, and under it each side's loudness."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pinecall_tui.views.lines import Role, Span

# The waves begin under the transcript's words.
LABEL_CELLS = 12
_BARS = " ▁▂▃▄▅▆▇█"
_SILENCE = 0.05
# The codec leaks a little of each side into the other.
_BLEED = 0.16
_SIDES: tuple[Role, Role] = ("caller", "agent")


@dataclass(frozen=True)
class Waveform:
    duration_s: float
    position_s: float = 0.0
    is_playing: bool = False
    # The caller's and the agent's, from 0 to 1; empty until they are measured.
    peaks: tuple[Sequence[float], Sequence[float]] = ((), ())
    cited_s: Sequence[tuple[float, float]] = ()

    def columns(self, width: int) -> int:
        return max(width - LABEL_CELLS - len(clock(self.duration_s)) - 2, 1)

    def column_of(self, seconds: float, width: int) -> int:
        columns = self.columns(width)
        share = seconds / self.duration_s if self.duration_s else 0
        return max(min(int(share * columns), columns - 1), 0)

    def seconds_at(self, cell: int, width: int) -> float | None:
        """None beside the waves, where the labels are."""
        column, columns = cell - LABEL_CELLS, self.columns(width)
        return (column + 0.5) / columns * self.duration_s if 0 <= column < columns else None


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )


def waveform_rows(wave: Waveform, width: int, side_rows: int) -> list[list[Span]]:
    rows, head = [_time_line(wave, width)], wave.column_of(wave.position_s, width)
    sides = [_levels(peaks, wave.columns(width)) for peaks in wave.peaks]
    # A quiet side is enlarged, but not so far that a silent one seems to speak.
    least_full = max(max(map(max, sides)) * 0.75, _SILENCE)
    for role, levels in zip(_SIDES, sides, strict=True):
        heights = _heights(levels, max(*levels, least_full), side_rows * 8)
        for row in reversed(range(side_rows)):
            cells = [_bar(height, row, role) for height in heights]
            cells[head] = ("│" if heights[head] <= row * 8 else cells[head][0], "strong")
            label = "" if row else role
            rows.append([(f"{label:>{LABEL_CELLS - 2}}  ", role), *_joined(cells)])
    return rows


def _time_line(wave: Waveform, width: int) -> list[Span]:
    head = wave.column_of(wave.position_s, width)
    cells: list[Span] = [("━", "accent")] * head
    cells += [("─", "muted")] * (wave.columns(width) - head)
    for start_s, stop_s in wave.cited_s:
        for column in range(wave.column_of(start_s, width), wave.column_of(stop_s, width) + 1):
            cells[column] = ("═", "bad")
    cells[head] = ("●", "strong")
    return [
        (" ▶" if wave.is_playing else " ‖", "key" if wave.is_playing else "muted"),
        (f"{clock(wave.position_s):>{LABEL_CELLS - 4}}  ", "strong"),
        *_joined(cells),
        (f" {clock(wave.duration_s)}", "muted"),
    ]


def _levels(peaks: Sequence[float], columns: int) -> list[float]:
    """The loudest of many peaks is the same everywhere in a long call; their mean is not."""
    if not peaks:
        return [0.0] * columns
    edges = [column * len(peaks) // columns for column in range(columns + 1)]
    runs = (peaks[start : max(stop, start + 1)] for start, stop in itertools.pairwise(edges))
    return [sum(run) / len(run) for run in runs]


def _heights(levels: Sequence[float], full: float, most: int) -> list[int]:
    """In eighths of a row."""
    shares = (level / full for level in levels)
    return [round(share * most) if share > _BLEED else 0 for share in shares]


def _bar(height: int, row: int, role: Role) -> Span:
    if height == 0 and row == 0:
        return ("_", "muted")
    return (_BARS[max(min(height - row * 8, 8), 0)], role)


def _joined(cells: Iterable[Span]) -> list[Span]:
    runs = itertools.groupby(cells, key=lambda cell: cell[1])
    return [("".join(text for text, _ in run), role) for role, run in runs]
