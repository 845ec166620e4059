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
        sound = sound_of(user.context)
        sound.ask_for_device()
        await user.sees("Output device", "headset")
        await user.press("G", "enter")
        await user.sees("Sound goes to")
        assert sound.device in ("headset", "default")

        player = sound.player_for(recording)
        player.play()
        await user.until(lambda: is_heard_at(0.5))
        sound.quieter()
        sound.quieter()
        await user.until(lambda: is_heard_at(0.32))
        sound.toggle_mute()
        await user.until(lambda: is_heard_at(0.0))
        assert ("muted", "warn") in sound.meter_spans(40)

        told = []
        sound.hear("call_that_never_was", "sandbox", told.append)
        assert not player.is_playing
        player.close()
        await user.until(lambda: told)
        assert told == [sound.problem]
        assert sound.problem.startswith("No sound. ")
        assert sound.player_for(recording).is_muted
        assert (sound.call_id, sound.problem) == (None, None)


async def test_a_key_that_may_not_listen_is_told_without_asking(shared_org):
    async with open_app(shared_org, key=shared_org.qa) as user:
        sound = sound_of(user.context)
        sound.hear("any", "sandbox")
        assert sound.problem.startswith("No sound. This key lacks the supervise permission")
