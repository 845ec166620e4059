from contextlib import closing

import numpy as np
import pytest
import soundfile

from pinecall_tui.audio.player import Player
from pinecall_tui.audio.recording import Recording
from tests.support.clips import CLIP, write_long_recording
from tests.support.waiting import until


@pytest.fixture(scope="module")
def tones(tmp_path_factory):
    """Twenty seconds of 400 Hz on the left, then twenty of 800 Hz on the right."""
    at, sound = np.arange(20 * 24_000) / 24_000, np.zeros((40 * 24_000, 2))
    sound[: len(at), 0] = 0.5 * np.sin(2 * np.pi * 400 * at)
    sound[len(at) :, 1] = 0.5 * np.sin(2 * np.pi * 800 * at)
    path = tmp_path_factory.mktemp("tones") / "tones.wav"
    soundfile.write(path, sound, 24_000)
    return Recording(path)


def seconds_of_sound(speaker):
    return np.count_nonzero(np.abs(speaker.samples()).max(axis=1) > 0.001) / 48_000


def test_play_pause_seek_and_the_end(speaker, tones):
    with closing(Player(tones)) as player:
        player.play(2)
        until(lambda: player.position_s > 2.4 and speaker.strength(400)[0] > 0.3)
        player.pause()
        paused_s = player.position_s
        assert not player.is_playing
        assert paused_s - 2 == pytest.approx(seconds_of_sound(speaker), abs=0.2)
        assert player.position_s == paused_s

        player.play()
        assert player.position_s >= paused_s - 0.001
        player.seek(21)
        until(lambda: speaker.strength(800)[1] > 0.3)
        assert 21 < player.position_s < 30

        player.volume = 0.2
        until(lambda: 0.05 < speaker.strength(800)[1] < 0.11)

        player.seek(39.8)
        until(lambda: not player.is_playing)
        assert (player.position_s, player.problem) == (40, None)
        player.play()
        assert player.position_s < 20


def test_the_end_of_an_hour_is_heard_with_little_decoded(speaker, tmp_path, monkeypatch):
    recording = Recording(write_long_recording(tmp_path / "hour.ogg", 3600))
    decoded, blocks = [], recording.blocks

    def counted(first_frame):
        for block in blocks(first_frame):
            decoded.append(len(block) / recording.rate)
            yield block

    monkeypatch.setattr(recording, "blocks", counted)
    with closing(Player(recording)) as player:
        player.play(3500)
        until(lambda: seconds_of_sound(speaker) > 0.2)
    assert 0 < sum(decoded) - (player.position_s - 3500) < 1.5


def test_a_lost_device_stops_it_with_a_sentence_and_it_goes_on_once_plugged_in(speaker):
    with closing(Player(Recording(CLIP))) as player:
        player.play(1)
        until(lambda: player.position_s > 1.1)
        speaker.unplug()
        until(lambda: not player.is_playing)
        assert player.problem.startswith("No sound")
        lost_s = player.position_s

        speaker.plug_in()
        player.play()
        until(lambda: player.position_s > lost_s + 0.1)
        assert player.problem is None
