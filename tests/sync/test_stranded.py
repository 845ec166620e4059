"""Decisions that were made under another address or key."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from pinecall_tui.actions.cases.decision_queue import decision_for
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import WAITING, Verdict
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.judges.labels import SENT, Label, question_key
from pinecall_tui.store import labels, outbox, writes
from pinecall_tui.store.files import Store, identity_file, remember_identity
from pinecall_tui.sync.stranded import take_stranded, take_stranded_labels
from tests.store.test_released_format import RELEASED
from tests.support.pilot import open_app
from tests.support.sessions import decide, made_case, offline_session, session_at, synced_queue

OLD_URL = "http://127.0.0.1:8"
ANA = {"org": "maple", "key_id": "k_1", "subject": "m_ana", "name": "Ana"}
BEN = ANA | {"key_id": "k_2", "subject": "m_ben", "name": "Ben"}
NAMESAKE = ANA | {"org": "another", "slug": "maple", "subject": "m_other"}


def old_store(wire, *, is_noted=True):
    """The first release did not note which store a key has."""
    credentials = Credentials(OLD_URL, json.dumps(wire), "a test")
    identity = remember_identity(credentials, wire)
    if not is_noted:
        identity_file(credentials).write_text(json.dumps(wire))
    return Store.of(OLD_URL, identity)


def leave_decision(store, not_before=0):
    outbox.add(store, [decision_for(made_case(1), Verdict(APPROVED), not_before)])
    return store


def take(session, **options):
    number, left = take_stranded(session.sync_context, **options)
    return number, [found.words for found in left]


def test_a_store_of_the_first_release_is_found_under_a_new_address():
    store = old_store(ANA, is_noted=False)
    store.data_folder.mkdir(parents=True)
    with closing(sqlite3.connect(store.state.path)) as connection:
        connection.executescript((RELEASED / "state-1.sql").read_text())
    session = offline_session()
    assert take(session) == (1, [])
    (decision,) = outbox.decisions(session.store)
    assert decision.verdict == Verdict(DISMISSED, ("grounded",), "It was on the list")
    assert outbox.decisions(store) == []


@pytest.mark.parametrize(("is_noted", "who"), [(True, "Ben"), (False, "Ana or Ben")])
def test_what_may_be_another_persons_is_taken_only_after_a_yes(is_noted, who):
    old_store(ANA, is_noted=is_noted)
    leave_decision(old_store(BEN, is_noted=is_noted))
    session = offline_session()
    assert take(session) == (0, [f"1 unsent decision made on this computer by {who}"])
    assert take(session, agrees=lambda _: True) == (1, [])


def test_another_orgs_are_left_alone_whatever_its_name():
    leave_decision(old_store(NAMESAKE))
    assert take(offline_session(), agrees=lambda _: True) == (0, [])


def test_between_two_orgs_of_one_name_a_case_shows_which():
    old_store(NAMESAKE, is_noted=False)
    leave_decision(old_store(ANA, is_noted=False))
    session = offline_session()
    number, (words,) = take(session, agrees=lambda _: True)
    assert (number, "perhaps in another org" in words) == (0, True)
    writes.save_cases(session.store, [made_case(1)], 0)
    assert take(session) == (1, [])


def test_an_app_that_is_open_on_the_old_store_keeps_its_delay(monkeypatch):
    leave_decision(old_store(ANA), not_before=1005)
    session = offline_session()
    monkeypatch.setattr("time.time", lambda: 1000)
    assert take(session)[0] == 0


def test_a_move_that_was_killed_halfway_doubles_nothing(tmp_path):
    store, session = leave_decision(old_store(ANA)), offline_session()
    store.close()
    shutil.copy(store.state.path, tmp_path / "before")
    take(session)
    shutil.copy(tmp_path / "before", store.state.path)
    assert take(session) == (1, [])
    assert len(outbox.decisions(session.store)) == 1


def test_doctor_names_and_sync_sends_a_rotated_tokens_decisions(org, cli):
    case = org.case()
    decision_queue = synced_queue(org.url, org.production_token)
    for status in (DISMISSED, APPROVED):
        decide(decision_queue, case, Verdict(status))
    new = org.gateway.control("add_token", admin=org.admin, env="production")
    org.revoke(org.production_token)
    assert "2 unsent decisions made on this computer" in cli("doctor", "--prod", key=new).out
    ran = cli("sync", "--json", key=new).json
    assert (ran["sent"], ran["unsent"], ran["stranded"]) == (2, 0, [])
    (sent,) = org.cases(APPROVED)
    assert sent["decided_by"] == session_at(org.url, new).identity.actor


def test_sync_names_a_colleagues_decision_and_sends_it_only_with_yes(org, cli):
    case = org.case()
    decide(synced_queue(org.url, org.qa), case, Verdict(APPROVED))
    assert f"by Cleo: {case['name']} approved" in cli("sync").out
    assert org.cases(PENDING)
    ran = cli("sync", "--yes", "--json").json
    assert (ran["sent"], ran["pending"], len(org.cases(APPROVED))) == (1, 0, 1)


async def test_the_app_sends_what_was_decided_under_the_old_address(org, proxy):
    case = org.case()
    decide(synced_queue(proxy.url, org.admin), case, Verdict(APPROVED))
    proxy.go_offline()
    async with open_app(org) as user:
        await user.sees("Sending 1 decision that you made under an earlier address", "Nightly 1")
        await user.has_sent_everything()
    assert len(org.cases(APPROVED)) == 1


def test_labels_follow_their_person_once_no_app_can_undo_them(monkeypatch):
    ours, theirs, session = old_store(ANA), old_store(BEN), offline_session()
    judge = Judge("grounded", "library", True, "?", "verdict", {})
    sent = Label("call_1", "grounded", "desk", "sandbox", True, 0, SENT)
    labels.save_verdicts(ours, "grounded", question_key("?"), {"call_1": False})
    for store, label in [
        (ours, sent),
        (ours, replace(sent, call="call_2", not_before=1005, state=WAITING)),
        (ours, replace(sent, call="call_3")),
        (session.store, replace(sent, call="call_3", held=False)),
        (theirs, replace(sent, call="call_4")),
    ]:
        labels.add(store, label)
    for now, moved in [(1000, 0), (1005, 2), (1006, 0)]:
        monkeypatch.setattr("time.time", lambda now=now: now)
        assert take_stranded_labels(session.sync_context) == moved
    pairs = labels.read_labelled(session.store, judge, "desk", "sandbox").pairs
    assert set(pairs) == {("call_1", True, False), ("call_2", True, None), ("call_3", False, None)}
    assert [label.call for label in labels.unsent(session.store)] == ["call_2"]
