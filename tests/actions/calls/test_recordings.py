import time
from contextlib import closing

import pytest

from pinecall_tui.actions.calls.recordings import fetch_recording, find_log
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import Case
from pinecall_tui.store import erasure, writes
from pinecall_tui.store.recordings import cached_recording
from tests.support.clips import CLIP, LINES


def test_a_recording_is_fetched_once_and_leaves_with_its_case(org, proxy, monkeypatch):
    monkeypatch.setenv("PINECALL_URL", proxy.url)
    monkeypatch.setenv("PINECALL_KEY", org.admin)
    case = Case.from_wire(org.case_of(org.spoken_call()))
    with closing(Session.open()) as session:
        call = find_log(session, case.source_call)
        assert [moment.text for moment in call.moments] == [line["text"] for line in LINES]
        assert [moment.text for moment in call.moments if moment.seq in call.cited()] == [
            LINES[2]["text"]
        ]
        elsewhere = {"detail": "the recording is at /r/a.ogg on the box that took the call"}
        proxy.answer(404, elsewhere, path_part="/recording", times=1)
        with pytest.raises(Problem, match=elsewhere["detail"]):
            fetch_recording(session, call)
        path = fetch_recording(session, call)
        assert path.read_bytes() == CLIP.read_bytes()

        proxy.go_offline()
        assert fetch_recording(session, find_log(session, call.id)) == path

        writes.save_cases(session.store, [case], time.time())
        erasure.erase_cases(session.store, [case.id], time.time())
        assert cached_recording(session.store, call.id) is None
