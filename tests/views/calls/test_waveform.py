"""A recording drawn as rows."""

import pytest

from pinecall_tui.views.calls.waveform import Waveform, clock, waveform_rows
from pinecall_tui.views.lines import width_of


def drawn(wave, width, side_rows=1):
    return ["".join(text for text, _ in row) for row in waveform_rows(wave, width, side_rows)]


def test_each_side_is_drawn_where_it_speaks_with_the_position_and_the_cited_turn():
    peaks = ([0.8, 0.4, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0.2, 0.8, 0, 0])
    wave = Waveform(10, 3.5, True, peaks, [(6, 7.9)])
    assert drawn(wave, 28) == [
        " ▶    0:03  ━━━●──══── 0:10",
        "    caller  █▄_│______",
        "     agent  ___│__▂█__",
    ]
    assert [wave.seconds_at(cell, 28) for cell in (11, 12, 21, 22)] == [None, 0.5, 9.5, None]


@pytest.mark.parametrize("duration_s", [0, 0.01, 4000])
@pytest.mark.parametrize("peaks", [[], [0.0], [1.0] * 480])
def test_any_recording_fits_its_rows(duration_s, peaks):
    rows = drawn(Waveform(duration_s, duration_s, False, (peaks, peaks), [(-1, 9999)]), 58, 2)
    assert len(rows) == 5
    assert max(map(width_of, rows)) <= 58


def test_the_clock_shows_hours_only_when_there_are_some():
    assert [clock(seconds) for seconds in (0, 59.9, 3599, 3661)] == [
        "0:00",
        "0:59",
        "59:59",
        "1:01:01",
    ]
