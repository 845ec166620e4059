import numpy as np
import soundfile

from pinecall_tui.audio.recording import Recording
from pinecall_tui.screens.calls.speaker import sound_of
from tests.support.pilot import open_app


async def test_one_speaker_is_shared_chosen_and_turned_down(shared_org, speaker, tmp_path):
    soundfile.write(tmp_path / "steady.wav", np.full((24_000 * 60, 2), 0.5), 24_000)
    recording = Recording(tmp_path / "steady.wav")

    def is_heard_at(level):
        return speaker.samples()[-1:].round(2).tolist() == [[level, level]]

    async with open_app(shared_org) as user:
        controls = sound_of(user.context)
        sound = controls.speaker
        controls.ask_for_device()
        await user.sees("Output device", "headset")
        await user.press("G", "enter")
        await user.sees("Sound goes to")
        assert sound.device in ("headset", "default")

        player = sound.player_for(recording)
        player.play()
        await user.until(lambda: is_heard_at(0.5))
        controls.quieter()
        controls.quieter()
        await user.until(lambda: is_heard_at(0.32))
        controls.toggle_mute()
        await user.until(lambda: is_heard_at(0.0))
        assert ("muted", "warn") in controls.meter_spans(40)
