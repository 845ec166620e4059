"""What a launch opens on, from the flags, the project and the last choice."""

from contextlib import closing

import pytest

from pinecall_tui.actions.scope import Scope
from pinecall_tui.actions.session import Session
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.models.identity import Identity
from pinecall_tui.store.scope import SavedScope, save_scope


@pytest.fixture
def session(tmp_path):
    credentials = Credentials("http://127.0.0.1:9", "pc_key", "the test")
    with closing(Session(credentials, Config(), "sandbox", None, tmp_path)) as session:
        session.known_identity = Identity("o", "maple", "k", "sandbox", (), "m_1", "Ana", True)
        session.store.prepare_state()
        save_scope(session.store, SavedScope("billing", "sandbox"))
        yield session


@pytest.mark.parametrize(
    ("named", "own", "known", "opened"),
    [
        (None, [], ["billing"], "billing"),
        (None, [], ["front-desk"], None),
        ("front-desk", [], ["billing"], "front-desk"),
        (None, ["front-desk"], ["billing"], "front-desk"),
        (None, ["front-desk", "sales"], ["billing"], None),
        (None, ["front-desk", "billing"], [], "billing"),
    ],
)
def test_a_flag_and_the_project_win_over_the_saved_agent(
    session, monkeypatch, named, own, known, opened
):
    session.agent = named
    monkeypatch.setattr(type(session.project), "own_agents", lambda _: own)
    monkeypatch.setattr("pinecall_tui.store.inbox.known_agents", lambda _: known)
    assert Scope(session).agent_at_launch(uses_saved=True) == opened


def test_prod_wins_over_the_saved_environment(session):
    assert Scope(session).watched_env == "sandbox"
    session.env = "production"
    assert Scope(session).watched_env == "production"


def test_watching_production_does_not_move_the_work_there(session):
    scope = Scope(session)
    scope.choose(None, "production", is_watching=True)
    assert (scope.watched_env, session.env) == ("production", "sandbox")


@pytest.mark.parametrize("text", ["", "[1]", '{"agent": 3, "watched_env": "moon"}'])
def test_a_damaged_file_gives_the_defaults(session, text):
    (session.store.data_folder / "scope.json").write_text(text)
    scope = Scope(session)
    assert (scope.agent_at_launch(uses_saved=True), scope.watched_env) == (None, "production")
