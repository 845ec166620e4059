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
    monkeypatch.setenv("PINECALL_URL", "http://variable.test")
    assert found() == ("variable", "http://variable.test", None)


POINTERS = {
    "an empty variable": ("PINECALL_URL", " ", "is set but empty"),
    "a misspelt variable": ("PINECALL_BASE_URL", "http://own.test", "names http://own.test"),
    ".env": (".env", "PINECALL_URL=http://own.test", "names http://own.test"),
    "a .env further up": ("../.env", "PINECALL_URL=http://own.test", "names http://own.test"),
    "an empty line": (".env", "PINECALL_URL=", "is set but empty"),
    "a mistyped line": (".env", "PINECALL_URL: http://own.test", "does not set"),
    ".env.local": (".env.local", "PINECALL_URL=http://own.test", "names http://own.test"),
    "a project": ("pinecall.json", '{"gateway": "http://own.test", "org": "oak"}', "own.test"),
}


@pytest.mark.parametrize("key_from", ["PINECALL_KEY", "PINECALL_API_KEY", ".env", "a sign-in"])
@pytest.mark.parametrize("pointer", POINTERS)
def test_no_key_goes_to_the_default_gateway_while_anything_points_elsewhere(
    key_from, pointer, monkeypatch
):
    if key_from == ".env":
        Path("deep").mkdir()
        Path("deep/.env").write_text("PINECALL_KEY=mine")
    elif key_from == "a sign-in":
        credentials.save_sign_in(credentials.DEFAULT_URL, "mine", "maple")
    else:
        monkeypatch.setenv(key_from, "mine")
    assert found() == ("mine", credentials.DEFAULT_URL, None)
    place, value, said = POINTERS[pointer]
    if place.startswith("PINECALL"):
        monkeypatch.setenv(place, value)
    else:
        Path(place).write_text(value)
    with pytest.raises(Problem, match=said):
        found()


def test_naming_the_default_gateway_outranks_a_sign_in_elsewhere(monkeypatch):
    credentials.save_sign_in("http://own.test", "own", "maple")
    monkeypatch.setenv("PINECALL_KEY", "mine")
    with pytest.raises(Problem, match="last sign-in"):
        found()
    monkeypatch.setenv("PINECALL_URL", credentials.DEFAULT_URL)
    assert found() == ("mine", credentials.DEFAULT_URL, None)


@pytest.mark.parametrize(
    "url",
    [
        "me:secret@host",
        "http://me:secret@host:8080",
        "https://me:se/cr@et?secret@host",
        "http://secret@host",
        "me:secret",
        "http://me:secret",
        "http://host/?token=secret",
    ],
)
@pytest.mark.parametrize("place", ["variable", ".env"])
def test_a_password_in_the_address_is_refused_and_masked(url, place, monkeypatch):
    monkeypatch.setenv("PINECALL_KEY", "mine")
    if place == ".env":
        Path(".env").write_text(f"PINECALL_URL={url}")
    else:
        monkeypatch.setenv("PINECALL_URL", url)
    with pytest.raises(Problem, match="…") as raised:
        found()
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("url", ["http://[::1]:80", "http://[fe80::a]", "https://a.test:8443/b"])
def test_a_port_and_a_path_are_no_secret(url):
    assert credentials.checked_url(url) == url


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
