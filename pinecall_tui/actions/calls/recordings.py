"""Getting a call's recording: fetched once, then played from the cache."""

import os
import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

from pinecall_tui import audio, gateway, store
from pinecall_tui.actions.calls.find import find_call
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import GatewayProblem, Problem, Refused, Unreachable
from pinecall_tui.core.files import real_path
from pinecall_tui.models.calls.call import Call
from pinecall_tui.store import written_files
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.recordings import cached_recording, save_recording
from pinecall_tui.store.written_files import Quotes


def _why_unrecorded(call: Call) -> str:
    if call.unreadable:
        return call.unreadable
    if not call.is_spoken:
        return f"{call.id} is a written call, so it has no recording. Read its transcript instead."
    if call.last("call.summary") is None:
        return f"{call.id} has no recording yet. Try again once the call has ended."
    return f"{call.id} has no recording. Check that its agent has `record` on."


def fetch_recording(session: Session, call: Call, *, offline: bool = False) -> Path:
    if path := cached_recording(session.store, call.id):
        with suppress(OSError):
            os.utime(path)
        return path
    if not call.has_recording:
        raise Problem(_why_unrecorded(call))
    if offline:
        raise Problem("This recording is not in the cache. Play it once while online.")

    try:
        with closing(
            gateway.recordings.stream_recording(session.home_gateway.in_env(call.env), call.id)
        ) as chunks:
            return save_recording(session.store, call.id, chunks)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        raise Problem(f"The gateway did not send the recording: {refusal.detail}.") from None


def open_recording(
    session: Session, call: Call, *, offline: bool = False
) -> "audio.recording.Recording":
    path = fetch_recording(session, call, offline=offline)
    try:
        decoder = audio.recording
    except OSError:
        raise Problem(
            "Recordings cannot be decoded without libsndfile. Install it (libsndfile1)."
        ) from None
    return decoder.Recording(path)


def find_log(session: Session, call_id: str, *, offline: bool = False) -> Call:
    """A call from whichever environment has it; from the cache when the gateway is away."""
    known = cached_call(session.store, call_id)
    if offline:
        if known is None:
            raise Problem(f"{call_id} is not in the cache. Play it once while online.")
        return known

    asked_at = time.time()
    session.store.prepare()
    try:
        call = find_call(session, call_id)
    except Unreachable:
        if known and cached_recording(session.store, call_id):
            return known
        raise
    except GatewayProblem:
        raise
    except Problem:  # no environment has it any more
        store.erasure.drop_calls(session.store, [call_id])
        raise
    if call.last("call.score") is not None:
        store.writes.save_call(session.store, call, asked_at)
    return call


def copy_recording(session: Session, call: Call, cached: Path, target: Path) -> None:
    """Under another name first, so that a full disk costs nobody the file that was there."""
    place = real_path(target)
    if place.exists() and not place.is_file():
        raise Problem(f"{target} is not a file. Name one, such as call.ogg.")
    draft = place.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        try:
            draft.touch(mode=0o600, exist_ok=False)
            shutil.copyfile(cached, draft)
            draft.replace(place)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Problem(
            f"{target} cannot be written: {error.strerror}. Check the folder and its free space."
        ) from None
    written_files.track(session.store, target, Quotes({call.id: call.env}))
