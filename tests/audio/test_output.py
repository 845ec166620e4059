import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from pinecall_tui.audio import output
from pinecall_tui.audio.output import NoSound, open_output, output_devices
from pinecall_tui.core.paths import config_file
from tests.support.needs import need
from tests.support.waiting import until


def steady(frames):
    return np.full((frames, 2), (0.25, -0.5), np.float32)


def run_python(code):
    argv = [sys.executable, "-c", code]
    return subprocess.run(argv, capture_output=True, text=True, check=True)


def test_a_device_is_chosen_by_part_of_its_name_and_plays_each_side(speaker):
    assert sorted(output_devices()) == ["default", "headset"]
    with closing(open_output(steady, rate=48_000, device="HEAD")):
        until(lambda: [0.25, -0.5] in speaker.samples()[-1:].round(2).tolist())
    with pytest.raises(NoSound, match=r'named "studio"\. Set audio_device to one of: .*headset'):
        open_output(steady, rate=48_000, device="studio")


def test_a_mono_headset_hears_both_sides(speaker, monkeypatch):
    """ALSA's file device takes any number of channels, so it is only listed as having one."""
    portaudio = output._portaudio()
    query = portaudio.query_devices

    def as_mono(index=None):
        if index is None:
            return [as_mono(device["index"]) for device in query()]
        return query(index) | {"max_output_channels": 1}

    monkeypatch.setattr(portaudio, "query_devices", as_mono)
    assert "headset" in output_devices()
    with closing(open_output(steady, rate=48_000, device="headset")):
        until(lambda: speaker.samples()[-1:].round(3).tolist() == [[-0.125, -0.125]])


def test_a_lost_device_is_told_once_prints_nothing_and_may_come_back(speaker, capfd):
    lost = []
    with closing(open_output(steady, rate=48_000, on_lost=lost.append)):
        until(lambda: speaker.samples().any())
        speaker.unplug()
        until(lambda: lost)
    with pytest.raises(NoSound, match="no output device"):
        open_output(steady, rate=48_000)
    speaker.plug_in()
    before = speaker.seconds
    with closing(open_output(steady, rate=48_000, on_lost=lost.append)):
        until(lambda: speaker.samples(before).any())
    assert ["device was lost" in str(problem) for problem in lost] == [True]
    assert capfd.readouterr() == ("", "")


def test_a_source_that_fails_is_one_line(speaker, capfd):
    lost = []
    with closing(open_output(lambda _: 1 / 0, rate=48_000, on_lost=lost.append)):
        assert str(until(lambda: lost)[0]) == "No sound: division by zero"
    assert capfd.readouterr() == ("", "")


def test_exit_is_clean_while_streams_are_being_closed(speaker):
    ran = run_python(
        "import threading; from pinecall_tui.audio.output import open_output\n"
        "outputs = [open_output(lambda _: 0, rate=48_000) for _ in range(4)]\n"
        "for out in outputs: threading.Thread(target=out.close, daemon=True).start()"
    )
    assert (ran.returncode, ran.stderr) == (0, "")


def test_doctor_notes_a_missing_portaudio():
    need(sys.platform == "linux", "elsewhere, sounddevice brings its own PortAudio")
    ran = run_python(
        "import ctypes.util; ctypes.util.find_library = lambda name: None\n"
        "from pinecall_tui.actions.doctor import examine\n"
        "print(*(row for row in examine('sandbox', offline=True) if row.check == 'audio'))"
    )
    assert "state='warning'" in ran.stdout
    assert "Install libportaudio2" in ran.stdout
    assert ran.stderr == ""


def test_an_alsa_config_with_no_device_is_one_line_and_no_abort(speaker, monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", os.devnull)
    ran = run_python(
        "from pinecall_tui.audio.output import NoSound, device_in_use\n"
        "try: device_in_use()\n"
        "except NoSound as problem: print(problem)"
    )
    assert ran.stdout.startswith("No sound: ")


def test_doctor_names_the_configured_device(cli, speaker):
    config_file().parent.mkdir(parents=True, exist_ok=True)
    config_file().write_text('audio_device = "head"')
    assert 'sound goes to "headset"' in cli("doctor", "--offline").out
    speaker.unplug()
    assert "! audio        No sound: this machine has no output" in cli("doctor", "--offline").out


def test_no_audio_library_is_imported_until_there_is_something_to_hear():
    ran = run_python(
        "import sys, pinecall_tui.screens.calls.transcript, pinecall_tui.cli.simulate.command\n"
        "pinecall_tui.audio.child_process.SoundProcess().close()\n"
        "print({'numpy', 'livekit', 'sounddevice', 'soundfile'} & set(sys.modules))"
    )
    assert ran.stdout == "set()\n"
