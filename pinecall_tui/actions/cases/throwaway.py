"""Keeping the calls that we make for a test out of the inbox.

The gateway judges a chat like a real call, and one that breaks a judge leaves a waiting case. Once
an agent's inbox is full, real ones are dropped. So: `mark` a call as soon as its id is known, and
`clear` it once it is hung up. If that is interrupted, the next `clear` or `sweep` finishes the job.

A call that is never marked keeps its case, and `cases keep CALL` makes one of any call afterwards.
"""

import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from pinecall_tui import gateway, store, sync
from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.core.files import make_private_folder
from pinecall_tui.models.cases.case import DISMISSED, PENDING, Case

# The gateway writes a case a moment after the score, and never when the inbox is full.
_PAUSES_S = (0.0, 0.1, 0.2, 0.4, 0.8, 1.5)
_BRIEFLY_S = 2.0
_LEFT_FOR_SYNC = (
    "Its call is still being judged. The next spec, chat or `sync` removes any case of it."
)
# Long after any call has ended and been judged.
_MARK_LASTS_S = 24 * 3600


def mark(session: Session, call_id: str) -> None:
    """On disk, so that it outlives Ctrl+C and a kill. It does not touch the network."""
    with suppress(OSError):  # `clear` needs no mark
        make_private_folder(_marks_folder(session))
        _mark_of(session, call_id).touch(mode=0o600)


def unmark(session: Session, call_id: str) -> None:
    """The user wants this call's case after all."""
    with suppress(OSError):
        _mark_of(session, call_id).unlink()


def marked_calls(session: Session) -> set[str]:
    return {unquote(path.name) for path in _marks(session)}


def clear(session: Session, call_id: str, stop: threading.Event | None = None) -> str | None:
    """Blocks until the call is judged and its case removed, or until `stop`.

    Never a Problem: when a case may be left, it returns a sentence for the user.
    """
    stop = stop or threading.Event()
    try:
        call = follow_call(session, call_id, session.env, lambda _: None, stop)
        if call.last("call.score") is not None and not call.broken:
            unmark(session, call_id)
        if not call.broken:
            sweep(session)
            return None
        for pause_s in _PAUSES_S:
            time.sleep(pause_s)
            if call_id in _remove_waiting(session, call_id) or stop.is_set():
                break
    except Problem as problem:
        return f"The test call {call_id} may have left a case in the inbox. {problem}"
    return None


def clear_briefly(session: Session, call_id: str) -> str | None:
    """For a user who has asked to stop: slow judges are not waited for."""
    timeout = threading.Event()
    timer = threading.Timer(_BRIEFLY_S, timeout.set)
    timer.daemon = True
    timer.start()
    try:
        problem = clear(session, call_id, timeout)
    finally:
        timer.cancel()
    is_left = timeout.is_set() and _mark_of(session, call_id).exists()
    return problem or (_LEFT_FOR_SYNC if is_left else None)


def sweep(session: Session) -> list[str]:
    """Remove the cases of earlier marked calls, without waiting for any; their calls' ids."""
    return _remove_waiting(session) if _marks(session) else []


def _remove_waiting(session: Session, unmarked_call: str | None = None) -> list[str]:
    """A case that somebody has decided meanwhile is theirs, and stays."""
    marks = _marks(session)
    removed = []
    for case in gateway.cases.list_cases(session.gateway, status=PENDING).cases:
        call_id = case.source_call
        if call_id and (call_id == unmarked_call or _mark_of(session, call_id) in marks):
            _remove(session, case)
            unmark(session, call_id)
            removed.append(call_id)
    for path in marks:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _MARK_LASTS_S:
                path.unlink()
    return removed


def _remove(session: Session, case: Case) -> None:
    _note_throwaway(session, case)
    # Dismissing closes a group that only this case opened. Deleting alone would leave it open,
    # and the next real case would join it under the test's cause.
    try:
        gateway.cases.set_status(session.gateway, case.id, DISMISSED)
        gateway.cases.forget_case(session.gateway, case.id)
    except Refused as refusal:
        # Another thread or process of ours got there first.
        if refusal.status not in (404, 409):
            raise
    _uncache(session, case)


@best_effort
def _note_throwaway(session: Session, case: Case) -> None:
    """Before it goes: a sync that misses it would take it for an erasure, and drop a diagnosis."""
    store.tombstones.add(session.store, store.tombstones.THROWAWAY, [case.id])


@best_effort
def _uncache(session: Session, case: Case) -> None:
    if store.inbox.case_by_id(session.store, case.id):
        sync.pull.erase_cases(session.sync_context, {case.id}, time.time())
        sync.pull.pull_groups(session.sync_context)


def _marks_folder(session: Session) -> Path:
    return session.store.data_folder / "test-calls"


def _mark_of(session: Session, call_id: str) -> Path:
    return _marks_folder(session) / quote(call_id, safe="")


def _marks(session: Session) -> set[Path]:
    return set(_marks_folder(session).glob("*"))
