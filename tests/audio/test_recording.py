import json
import tracemalloc

import numpy as np
import pytest
import soundfile

from pinecall_tui.audio.recording import Recording
from pinecall_tui.core.errors import Problem
from tests.support.clips import CLIP, CLIPS, write_long_recording


@pytest.mark.parametrize("name", ["guessed-price", "new-patient", "promised-call"])
def test_each_side_of_a_clip_is_loud_during_its_own_lines_alone(name):
    recording = Recording(CLIPS / f"{name}.ogg")
    times = json.loads((CLIPS / f"{name}.json").read_text())
    assert recording.duration_s == pytest.approx(times["duration_s"], abs=0.01)
    at = (np.arange(400) + 0.5) / 400 * recording.duration_s
    for who, peaks in zip(("caller", "agent"), map(np.array, recording.peaks(400)), strict=True):
        is_silent = np.ones(400, bool)
        for line in (line for line in times["lines"] if line["who"] == who):
            during = (at > line["start"] - 0.1) & (at < line["stop"] + 0.1)
            assert peaks[during].mean() > 0.15
            is_silent &= ~during
        assert peaks[is_silent].max() < 0.1


def test_an_hour_is_sampled_and_played_without_being_decoded(tmp_path, monkeypatch):
    path = write_long_recording(tmp_path / "hour.ogg", 3600)
    asked, read = [], soundfile.SoundFile.read

    def counted(file, frames, *rest, **options):
        asked.append(frames)
        return read(file, frames, *rest, **options)

    monkeypatch.setattr(soundfile.SoundFile, "read", counted)
    tracemalloc.start()
    try:
        recording = Recording(path)
        caller, agent = recording.peaks(480)
        last = sum(map(len, recording.blocks(recording.frames - 2 * recording.rate)))
        _, most_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert recording.duration_s == pytest.approx(3600, abs=2)
    assert (len(caller), len(agent), last) == (480, 480, 2 * recording.rate)
    assert max(agent) > 0.2
    assert most_bytes < 2_000_000  # decoded, it is 691 MB
    assert 0 < sum(asked) / recording.rate < 60


def test_a_cut_file_gives_what_there_is(tmp_path):
    cut = tmp_path / "cut.ogg"
    cut.write_bytes(CLIP.read_bytes()[:20_000])
    recording = Recording(cut)
    assert 3 < recording.duration_s < Recording(CLIP).duration_s - 3
    assert sum(map(len, recording.blocks())) == recording.frames
    assert max(recording.peaks(50)[1]) > 0.2


@pytest.mark.parametrize("junk", [b"", b"<html>Sign in</html>", CLIP.read_bytes()[:200]], ids=len)
def test_junk_gives_a_sentence(tmp_path, junk):
    (tmp_path / "junk.ogg").write_bytes(junk)
    with pytest.raises(Problem, match="is damaged, or is not sound"):
        Recording(tmp_path / "junk.ogg")
