"""The real SDK and real PortAudio. One test, since a namespace and a room take seconds to make."""

import socket
import threading
from contextlib import closing

import httpx
import pytest

from pinecall_tui.audio.live import LiveSound
from pinecall_tui.models.calls.seat import Seat
from tests.support.namespace import in_namespace
from tests.support.tones import AGENT_HZ, CALLER_HZ, tones_room
from tests.support.waiting import until


def seat_of(granted):
    return Seat(granted["server_url"], granted["participant_token"])


def ask_room(seat, verb):
    # A protobuf message whose first field is the room's name.
    url = f"{seat.server_url.replace('ws', 'http', 1)}/twirp/livekit.RoomService/{verb}"
    headers = {"Authorization": f"Bearer {seat.token}"}
    return httpx.post(url, content=b"\n\x05tones", headers=headers).raise_for_status().content


def is_seated(seat):
    seated = ask_room(seat, "ListParticipants")
    assert seated.count(b"TR_") == 2, "only the two tones are published"
    return b"\x12\x03ear" in seated  # a participant's second field is its identity


def has_each_tone_on_its_side(speaker):
    caller, agent = speaker.strength(CALLER_HZ), speaker.strength(AGENT_HZ)
    return min(caller[0], agent[1]) > 0.05 and max(caller[1], agent[0]) < 0.01


def hears_again(speaker):
    since = speaker.seconds
    until(lambda: speaker.seconds > since + 0.3 and has_each_tone_on_its_side(speaker))


def check_mute_and_volume(sound, speaker):
    full = abs(speaker.samples(speaker.seconds - 0.2)).max()
    sound.volume = 0.25
    until(lambda: full / 8 < abs(speaker.samples(speaker.seconds - 0.2)).max() < full / 3)
    sound.is_muted = True
    until(lambda: not speaker.samples(speaker.seconds - 0.2).any() and min(sound.levels()) > 0.3)
    sound.is_muted, sound.volume = False, 1.0


def check_losing_the_device(sound, speaker):
    speaker.unplug()
    assert "device was lost" in until(lambda: sound.problem)
    sound.set_device(None)
    assert "no output device" in until(lambda: sound.problem)
    until(lambda: min(sound.levels()) > 0.3)
    speaker.plug_in()
    sound.set_device("headset")
    hears_again(speaker)


def check_rooms_that_cannot_be_joined(sound, seat, monkeypatch):
    sound.listen(Seat(seat.server_url, "not-a-token"))
    assert "cannot be joined" in until(lambda: sound.problem)
    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patch:
        patch.setattr("pinecall_tui.audio.webrtc.room.CONNECT_S", 0.2)
        sound.listen(Seat(f"ws://127.0.0.1:{silent.getsockname()[1]}", seat.token))
        assert "cannot be joined" in until(lambda: sound.problem, seconds=4)


@pytest.mark.alone
@in_namespace
def test_a_room_is_heard_through_everything_that_can_happen_to_it(
    speaker, capfd, caplog, monkeypatch
):
    with tones_room() as room, tones_room() as second_room, closing(LiveSound()) as sound:
        first, second = seat_of(room), seat_of(second_room)
        sound.listen(first)
        hears_again(speaker)
        assert is_seated(first)
        check_mute_and_volume(sound, speaker)

        sound.listen(second)
        until(lambda: is_seated(second) and not is_seated(first))
        hears_again(speaker)
        check_losing_the_device(sound, speaker)

        ask_room(second, "DeleteRoom")
        until(lambda: not sound.is_listening and sound.output is None)
        assert (sound.problem, sound.levels()) == (None, (0.0, 0.0))

        check_rooms_that_cannot_be_joined(sound, first, monkeypatch)
        sound.listen(first)
        hears_again(speaker)
        assert sound.problem is None
        sound.close()
        until(lambda: not is_seated(first))
    # Its loop ends only once every reader has.
    until(lambda: "listener" not in [thread.name for thread in threading.enumerate()])
    assert capfd.readouterr() == ("", "")
    assert not [record for record in caplog.records if record.name.startswith("livekit")]
