"""Long exchanges over a network that stalls or says to wait. `benchmarks.outages` has more."""

import threading
from contextlib import closing
from dataclasses import replace

import pytest

from pinecall_tui.actions.calls import follow as following
from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.actions.calls.recordings import fetch_recording, find_log
from pinecall_tui.actions.runs import play
from pinecall_tui.core.errors import KeyRefused, Problem, Unreachable
from pinecall_tui.gateway import chat, recordings
from pinecall_tui.models.runs.run import Run
from pinecall_tui.specs.hearing import Listener
from tests.support.sessions import session_at


class Waits(threading.Event):
    """A `stop` that notes each wait, and skips it."""

    def __init__(self):
        super().__init__()
        self.asked = []

    def wait(self, timeout=None):
        self.asked.append(timeout)
        return False


def test_a_download_a_followed_call_and_a_run(org, proxy, monkeypatch):
    monkeypatch.setattr(recordings, "RECORDING", replace(recordings.RECORDING, timeout_s=0.3))
    monkeypatch.setattr(play, "_POLL_S", 0)
    call_id, key = org.spoken_call(breaks=False, env="sandbox"), org.sandbox_token
    with closing(session_at(proxy.url, key)) as session:
        call = find_log(session, call_id)
        proxy.fall_silent("/recording", after_bytes=2000)
        with pytest.raises(Unreachable, match="did not answer in time"):
            fetch_recording(session, call)
        assert list(session.store.recordings_folder.iterdir()) == []

        def busy(seconds, path_part):
            headers = {"Retry-After": str(seconds)}
            proxy.answer(503, {"detail": "busy"}, headers=headers, path_part=path_part, times=1)

        def follow(stop, **options):
            return follow_call(session, call_id, "sandbox", lambda _: None, stop, **options)

        busy(40, "/events")
        waits = Waits()
        assert follow(waits).last("call.score")
        assert waits.asked == [40]
        busy(500, "/events")
        with pytest.raises(Unreachable, match=r"Lost .* Try again in 500 s"):
            follow(Waits())

        with monkeypatch.context() as patch:
            patch.setattr(following, "_MOST_DROPS", 0)
            proxy.fall_silent("/events")
            busy(0, "/whoami")
            with pytest.raises(Unreachable, match="not ready"):  # and not "never started"
                follow(Waits(), first_entry_s=0.2)
        proxy.restore()

        part = {"id": "run_1", "agent": "front-desk", "status": "running", "started_at": 9e9}
        busy(500, "/runs/run_1")
        busy(40, "/runs/run_1")
        with pytest.raises(Problem, match="`runs show run_1` has its result later"):
            play._Follower(session, lambda _: None, waits).follow(Run("sandbox", (part,)))
        assert waits.asked.count(40) == 2

        org.revoke(key)
        with pytest.raises(KeyRefused):
            follow(Waits())


def test_a_stalled_chat_is_not_blamed_on_the_agent(org, proxy, monkeypatch):
    monkeypatch.setattr(chat, "PONG_WITHIN_S", 0.1)
    gateway = session_at(proxy.url, org.admin).gateway
    with closing(gateway), chat.open_chat(gateway, "front-desk", org.hold()) as opened:
        proxy.stall()
        with pytest.raises(Unreachable, match="was lost during the call"):
            Listener(opened, 0.1, threading.Event()).hear_reply("Hello?")
        proxy.go_offline()
