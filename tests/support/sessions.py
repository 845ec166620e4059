"""Sessions and made-up cases, for the tests of the store, sync and the inbox."""

import time
from dataclasses import replace

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.actions.session import Session
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.store import writes
from pinecall_tui.store.files import remember_identity
from pinecall_tui.sync.flush import Flusher, seconds_until_due
from pinecall_tui.sync.full_pass import run_full_pass


def session_at(url, key, **config):
    """Decisions have no undo delay unless one is asked for."""
    chosen = replace(Config(undo_seconds=0), **config)
    return Session(Credentials(url, key, "a test"), chosen, SANDBOX, None)


def synced_queue(url, key, **config):
    session = session_at(url, key, **config)
    run_full_pass(session.sync_context)
    return DecisionQueue(InboxView(session))


def decide(decision_queue, wire, verdict):
    """As a key press does: on the case as the inbox shows it."""
    return decision_queue.decide([decision_queue.inbox.case_by_id(wire["id"])], verdict)


def flush_due(decision_queue):
    flushed = Flusher(decision_queue.inbox.session.sync_context).flush(
        lambda decision: not seconds_until_due(decision)
    )
    decision_queue.inbox.refresh()
    return flushed


def offline_session(*cases, **config):
    """Ana's, with these cases cached. It never needs its gateway."""
    credentials = Credentials("http://127.0.0.1:9", "pc_made_up", "a test")
    remember_identity(credentials, {"org": "maple", "key_id": "k_1", "subject": "m_ana"})
    session = session_at(credentials.url, credentials.key, **config)
    session.store.prepare()
    writes.save_cases(session.store, cases, time.time())
    return session


def made_case(number, line="How much is it?", judge="grounded", **fields):
    """A higher number is a newer case."""
    wire = {
        "id": f"case_{number}",
        "agent": "front-desk",
        "name": f"name-{number}",
        "status": "pending",
        "golden": {"turns": [{"say": line}]},
        "broke": [{"judge": judge, "reason": "Nothing backs the answer."}],
        "group": f"grp_{judge}",
        "source_call": f"call_{number}",
        "source_env": "production",
        "created_at": 1000.0 + number,
    }
    return Case.from_wire(wire | fields)


def made_call(number, agent_said):
    entries = [{"seq": 1, "type": "turn.agent", "data": {"text": agent_said}}]
    return Call(f"call_{number}", "production", entries)


def files_of(store):
    home = store.data_folder.parents[2]
    assert store.cache_folder.is_relative_to(home)
    return [path for path in home.rglob("*") if path.is_file()]


def files_containing(store, word):
    wanted = word.lower().encode()
    return [path.name for path in files_of(store) if wanted in _bytes_of(path).lower()]


def _bytes_of(path):
    try:
        return path.read_bytes()
    except FileNotFoundError:  # SQLite removes its log as a thread's last connection closes
        return b""
