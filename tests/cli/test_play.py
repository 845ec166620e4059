from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from pinecall_tui.audio.player import Player
from pinecall_tui.audio.recording import Recording
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.timeline import LEAD_IN_S, start_of
from tests.support.clips import CLIP, LINES
from tests.support.waiting import until


def loudness(sound, rate):
    """Of each 20 ms, from the first sound on."""
    sound, size = sound[np.argmax(np.abs(sound) > 0.05) :], rate // 50
    return np.abs(sound[: len(sound) // size * size]).reshape(-1, size).mean(axis=1)


def test_playing_from_a_turn_begins_just_before_its_first_word(org, speaker):
    call_id = org.spoken_call()
    log = org.api(env="production")("GET", f"/v1/calls/{call_id}/events")["entries"]
    call = Call(call_id, "production", log)
    for turn, line in zip(call.moments, LINES, strict=True):
        assert line["start"] - start_of(call, turn.seq) == pytest.approx(LEAD_IN_S, abs=0.01)

    # As in a real worker's call at its worst, the log puts the sound half a second late.
    late = [
        entry | {"ts": entry["ts"] - 0.5} if entry["type"] == "room.opened" else entry
        for entry in log
    ]
    (cited,), line = call.cited(), LINES[2]
    with closing(Player(Recording(CLIP))) as player:
        player.play(start_of(replace(call, entries=late), cited))
        until(lambda: player.position_s > line["start"] + 1.2)
    sound, rate = soundfile.read(CLIP)
    said = loudness(sound[round((line["start"] - 0.3) * rate) :, 1], rate)[:40]
    heard = loudness(speaker.samples()[:, 1], 48_000)[:40]
    assert np.corrcoef(said, heard)[0, 1] > 0.9
    assert np.abs(speaker.samples()[:, 0]).max() < 0.05


def test_play_prints_what_it_plays_and_says_when_there_is_no_device(org, cli, speaker):
    call = org.spoken_call()
    played = cli("play", call, "--from", f"0:{LINES[-1]['start'] - 0.2}")
    assert (played.code, played.out.split()[1:]) == (0, ["agent", "Goodbye."]), played.err
    left, right = np.abs(speaker.samples()).max(axis=0)
    assert left < 0.05 < 0.3 < right

    speaker.unplug()
    silent = cli("play", call, "--offline")
    assert (silent.code, silent.err.count("\n")) == (2, 1)
    assert "no output device" in silent.err
    assert [row.split("  ")[-1] for row in silent.out.splitlines()] == [x["text"] for x in LINES]
    assert cli("play", call, "--save", "call.ogg").code == 0


def test_what_play_refuses(org, cli):
    call, saved = org.spoken_call(breaks=False), Path("call.ogg")
    saved.write_text("mine")
    refusals = {
        "not in the cache": (call, "--offline"),
        "add --yes": (call, "--save", saved),
        "is not a file": (call, "--save", "."),
        "cannot be written": (call, "--save", "absent/call.ogg"),
        "lasts 15.0 s": (call, "--from", "1:00"),
        "is not a time": (call, "--from", "nan"),
        "is a written call": (org.chat("Thanks, bye."),),
    }
    assert "No call" in cli("play", "call_unknown").err
    results = {words: cli("play", *argv) for words, argv in refusals.items()}
    outcomes = {words: (got.code, got.out, words in got.err) for words, got in results.items()}
    assert outcomes == dict.fromkeys(refusals, (2, "", True))
    assert saved.read_text() == "mine"


def test_a_recording_is_saved_and_leaves_the_cache_with_its_call(org, cli):
    call, saved = org.spoken_call(breaks=False), Path("call.ogg")
    saved.write_text("mine")
    document = cli("play", call, "--save", saved, "--yes", "--json").json
    assert (document["env"], document["played"], len(document["turns"])) == ("production", False, 5)
    assert saved.read_bytes() == CLIP.with_name("new-patient.ogg").read_bytes()

    org.api(env="production")("DELETE", f"/v1/calls/{call}")
    assert "No call" in cli("play", call).err
    assert "not in the cache" in cli("play", call, "--offline").err


def test_a_saved_recording_goes_with_its_call(org, cli):
    call, saved = org.spoken_call(breaks=False), Path("call.ogg")
    assert (cli("play", call, "--save", saved).code, saved.exists()) == (0, True)
    org.api(env="production")("DELETE", f"/v1/calls/{call}")
    assert (cli("sync").code, saved.exists()) == (0, False)
