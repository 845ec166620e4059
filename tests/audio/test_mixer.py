import numpy as np
import pytest

from pinecall_tui.audio.webrtc import mixer as mixing
from pinecall_tui.audio.webrtc.mixer import AGENT, CALLER, CUSHION, MAX_BUFFERED, RATE, Mixer


def buffered(value, frames=CUSHION):
    return np.full(frames, round(value * 32768), np.int16).tobytes()


def test_every_track_is_mixed_on_its_own_side_and_never_past_full_scale():
    mixer = Mixer()
    mixer.add("caller", CALLER, buffered(0.125))
    mixer.add("voice", AGENT, buffered(0.25))
    mixer.add("music", AGENT, buffered(0.5))
    assert mixer.read(100).tolist() == [[0.125, 0.75]] * 100
    mixer.add("more", AGENT, buffered(0.5))
    mixer.remove("caller")
    assert mixer.read(100).tolist() == [[0.0, 1.0]] * 100


def test_with_no_reader_only_the_newest_is_kept():
    mixer, ramp = Mixer(), np.arange(1000, 25_000, dtype=np.int16)
    for frame in np.split(ramp, 50):
        mixer.add("caller", CALLER, frame.tobytes())
    assert mixer.buffered_s == MAX_BUFFERED / RATE
    assert (mixer.read(MAX_BUFFERED)[:, CALLER] * 32768).tolist() == ramp[-MAX_BUFFERED:].tolist()


def test_a_track_that_ran_dry_makes_one_gap_and_waits_for_its_cushion():
    mixer = Mixer()
    mixer.add("caller", CALLER, buffered(0.5))
    assert mixer.read(CUSHION + 1)[-2:, CALLER].tolist() == [0.5, 0.0]
    mixer.add("caller", CALLER, buffered(0.5, CUSHION - 1))
    assert not mixer.read(480).any()
    mixer.add("caller", CALLER, buffered(0.5, 1))
    assert (mixer.read(480)[:, CALLER].all(), mixer.gaps) == (True, 1)


def test_a_backlog_is_made_up_in_silence():
    mixer = Mixer()
    for value in (0.5, 0.5, 0.0):
        mixer.add("caller", CALLER, buffered(value))
    assert mixer.buffered_s == 2 * CUSHION / RATE


def test_meters_need_no_reader_and_fall(monkeypatch):
    mixer = Mixer()
    monkeypatch.setattr(mixing.time, "monotonic", lambda: 100.0)
    mixer.add("voice", AGENT, buffered(0.1))
    mixer.add("music", AGENT, buffered(0.0))
    assert mixer.levels() == (0.0, pytest.approx(0.6, abs=0.01))
    monkeypatch.setattr(mixing.time, "monotonic", lambda: 101.0)
    assert mixer.levels() == (0.0, 0.0)
