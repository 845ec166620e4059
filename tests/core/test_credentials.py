import json
from pathlib import Path

import pytest

from pinecall_tui.core import credentials
from pinecall_tui.core.errors import NotSignedIn, Problem


def found():
    result = credentials.find_credentials(Path.cwd() / "deep" / "inside")
    return result.key, result.url, result.wanted_org


def test_each_place_gives_way_to_the_one_before_it(monkeypatch):
    with pytest.raises(NotSignedIn):
        found()
    monkeypatch.setenv("PINECALL_API_KEY", "resort")
    assert found() == ("resort", credentials.DEFAULT_URL, None)
    credentials.save_sign_in("http://project.test", "own", "maple")
    credentials.save_sign_in("http://last.test", "last", "maple")
    assert found() == ("last", "http://last.test", None)
    Path("pinecall.json").write_text(json.dumps({"gateway": "http://project.test/", "org": "oak"}))
    assert found() == ("own", "http://project.test", "oak")
    credentials.save_org_key("http://project.test", "oak", "oaks")
    Path(".env").write_text("PINECALL_URL=http://keyless.test\n")
    assert found() == ("oaks", "http://project.test", None)
    dotenv = "export PINECALL_KEY='dotenv'\r\n#PINECALL_KEY=no\r\nPINECALL_URL=http://dot.test"
    Path(".env").write_text(dotenv, encoding="utf-16")
    assert found() == ("dotenv", "http://dot.test", None)
    monkeypatch.setenv("PINECALL_KEY", "variable")
    assert found() == ("variable", credentials.DEFAULT_URL, None)


def test_a_project_never_falls_back_on_another_gateways_key():
    credentials.save_sign_in("http://last.test", "last", "maple")
    Path("pinecall.json").write_text('{"gateway": "http://project.test", "org": "oak"}')
    with pytest.raises(NotSignedIn, match="not signed in"):
        found()


def test_a_bad_key_is_refused_without_being_shown():
    Path(".env").write_text("PINECALL_KEY=secret mine")
    with pytest.raises(Problem, match="a space") as raised:
        found()
    assert "secret" not in str(raised.value)


def test_a_project_with_an_empty_org_does_not_borrow_the_sign_ins():
    credentials.save_sign_in("http://project.test", "own", "maple")
    Path("pinecall.json").write_text('{"gateway": "http://project.test", "org": ""}')
    with pytest.raises(Problem, match="must contain exactly"):
        found()
