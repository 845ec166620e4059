import os

import pytest

from pinecall_tui.core.errors import Problem, Unreachable
from pinecall_tui.models.calls.call import Call
from pinecall_tui.store import erasure, recordings, writes
from pinecall_tui.store.files import Store
from pinecall_tui.store.recordings import cached_recording, save_recording


@pytest.fixture
def store(tmp_path):
    made = Store(tmp_path / "cache", tmp_path / "data")
    made.prepare()
    yield made
    made.close()


def test_a_recording_is_private_and_its_call_cannot_steer_its_name(store):
    path = save_recording(store, "../../escape", [b"Og", b"gS"])
    assert (path.parent, path.read_bytes()) == (store.recordings_folder, b"OggS")
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_the_oldest_make_room_and_one_too_big_is_refused(store, monkeypatch):
    monkeypatch.setattr(recordings, "MOST_BYTES", 10)
    os.utime(save_recording(store, "a", [b"1234"]), (2, 2))
    os.utime(save_recording(store, "b", [b"1234"]), (1, 1))
    save_recording(store, "c", [b"1234"])
    with pytest.raises(Problem, match="over the limit"):
        save_recording(store, "d", [b"123456", b"123456"])
    assert [name for name in "abcd" if cached_recording(store, name)] == ["a", "c"]


def test_a_download_that_breaks_or_meets_an_erasure_leaves_nothing(store):
    def broken():
        yield b"half"
        raise Unreachable("gone")

    def erased():
        yield b"whole"
        erasure.erase_calls(store, ["a"])

    writes.save_call(store, Call("a", "sandbox"))
    for chunks, words in ((broken(), "gone"), (erased(), "was erased")):
        with pytest.raises(Problem, match=words):
            save_recording(store, "a", chunks)
        assert list(store.recordings_folder.iterdir()) == []


def test_a_recording_leaves_with_its_call_and_with_a_rebuilt_cache(store):
    for call in "ab":
        save_recording(store, call, [b"sound"])
    erasure.erase_calls(store, ["a"])
    assert [name for name in "ab" if cached_recording(store, name)] == ["b"]
    store.cache.is_damaged = True
    store.prepare()
    assert cached_recording(store, "b") is None
