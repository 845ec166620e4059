from contextlib import closing

import pytest

from pinecall_tui.actions.calls.speaker import Speaker
from pinecall_tui.audio.recording import Recording
from tests.support.clips import CLIP
from tests.support.sessions import session_at
from tests.support.waiting import until


@pytest.mark.usefixtures("speaker")
def test_a_live_call_and_a_recording_stop_each_other(shared_org):
    session = session_at(shared_org.url, shared_org.admin)
    with closing(session), closing(Speaker(session)) as speaker:
        speaker.toggle_mute()
        problems = []
        with closing(speaker.player_for(Recording(CLIP))) as player:
            player.play()
            speaker.listen("call_that_never_was", "sandbox", problems.append)
            assert not player.is_playing
        assert until(lambda: problems) == [speaker.problem]
        assert speaker.problem.startswith("No sound. ")
        assert speaker.player_for(Recording(CLIP)).is_muted
        assert (speaker.call_id, speaker.problem) == (None, None)


def test_a_key_that_may_not_listen_is_told_without_asking(shared_org):
    session = session_at(shared_org.url, shared_org.qa)
    with closing(session), closing(Speaker(session)) as speaker:
        speaker.listen("any", "sandbox")
        assert speaker.problem.startswith("No sound. This key lacks the supervise permission")
