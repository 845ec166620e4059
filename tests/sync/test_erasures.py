"""After an erasure and a sync, a search of every file that we wrote finds none of its words."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from pinecall_tui.actions.groups.brief import save_brief
from pinecall_tui.actions.groups.fix import diagnose
from pinecall_tui.store import inbox
from pinecall_tui.store.calls import cached_call
from pinecall_tui.sync import calls, live, pull
from tests.support import lines
from tests.support.sessions import files_of, session_at
from tests.support.waiting import until

WORD = "Zebulonia"
SAID = f"{WORD} here. {lines.GROUNDED}"
MARTA = "+15550100"


def places_of(word, store, project=None):
    """Names count as well as bytes: a case is named after what its caller said."""
    written = [*(project / ".pinecall").rglob("*"), *project.glob("*.*")] if project else []
    wanted = word.lower()
    return sorted(
        path.name
        for path in [*files_of(store), *written]
        if wanted in path.name.lower() or wanted.encode() in read_elsewhere(path).lower()
    )


def read_elsewhere(path):
    """Closing a database's file in this process would drop SQLite's locks on it."""
    return subprocess.run(["cat", path], capture_output=True, check=False).stdout


def erase(org, call, env="production"):
    org.api(env=env)("DELETE", f"/v1/calls/{call}")


def synced(cli):
    ran = cli("sync")
    assert ran.code == 0, ran


@pytest.mark.parametrize("is_earlier_release", [False, True])
def test_an_erased_callers_words_leave_every_file(
    org, cli, project, monkeypatch, tmp_path, is_earlier_release
):
    case, other = org.case(SAID), org.case(lines.SPANISH)
    session = session_at(org.url, org.admin)
    store = session.store
    synced(cli)
    # An open app keeps the databases' logs from being removed.
    assert inbox.case_by_id(store, case["id"])
    assert store.state.is_ready
    reports = () if is_earlier_release else ("--junit", "t.xml", "--markdown", "t.md")
    assert cli("test", "--case", case["name"], "--case", other["name"], *reports).code == 1
    assert cli("calls", "--prod", "--search", WORD).code == 0
    diagnose(session, inbox.group_by_id(store, case["group"]))
    brief = save_brief(session, case["group"])
    kept = Path(cli("cases", "pull", case["name"], "--json").json["path"])
    assert (project / ".pinecall" / ".gitignore").read_text() == "*\n"
    assert {brief.name, f"{case['name']}.json", *reports[1::2]} <= set(
        places_of(WORD, store, project)
    )
    if is_earlier_release:
        shutil.rmtree(store.data_folder / "written")
        (project / ".pinecall" / ".gitignore").unlink()
    else:
        monkeypatch.chdir(tmp_path)

    erase(org, case["source_call"])
    for _ in range(2):  # the gateway's runs and replays still have them
        synced(cli)
        assert places_of(WORD, store, project) == []
    assert WORD in kept.read_text()
    assert [path.stem for path in project.glob(".pinecall/evals/*/*")] == [other["name"]]
    assert (project / ".pinecall" / ".gitignore").exists()
    group = inbox.group_by_id(store, case["group"])
    assert (group.proposal, group.cause) == (None, other["broke"][0]["reason"])
    diagnose(session, group)
    synced(cli)
    assert inbox.group_by_id(store, case["group"]).proposal


def test_a_proof_and_a_run_lose_what_a_shrunk_golden_had_from_its_case(org, cli, project):
    case, other = org.case(SAID), org.case(lines.DISCLOSED)
    shrunk = project / "agents/front-desk/test/goldens/shrunk.json"
    shrunk.write_text(json.dumps(case["golden"] | {"name": f"{case['name']}-shrunk"}))
    store = session_at(org.url, org.admin).store
    synced(cli)
    assert cli("test", shrunk, "--markdown", "t.md").code == 1
    assert cli("agent", "set", "--greeting", "Hi", "--agent", "front-desk").code == 0
    assert cli("prove", other["name"], "--max-plays", "1").code == 1
    erase(org, case["source_call"])
    synced(cli)
    assert places_of(WORD, store, project) == []


def test_the_apps_sync_removes_a_brief(org, project):
    case, session = org.case(SAID), session_at(org.url, org.admin)
    sync = live.LiveSync(session.sync_context, lambda: session.sync_context, lambda _: None)
    sync.start()
    try:
        until(lambda: inbox.group_by_id(session.store, case["group"]))
        until(lambda: cached_call(session.store, case["source_call"]))
        assert WORD in save_brief(session, case["group"]).read_text()
        erase(org, case["source_call"])
        until(lambda: not places_of(WORD, session.store, project))
    finally:
        sync.stop()


def test_one_sync_asks_after_every_call_however_many_there_are(org, cli, monkeypatch):
    monkeypatch.setattr(calls, "RECHECKED_A_PASS", 0)
    # The team's process answers these, so they are in no list of ours.
    made = [org.chat(f"{WORD} says bye.", env="sandbox") for _ in range(2)]
    session = session_at(org.url, org.admin)
    session.store.prepare()
    for call in made:
        pull.pull_call(session.sync_context, call, "sandbox")
    synced(cli)
    assert places_of(WORD, session.store)
    for call in made:
        erase(org, call, "sandbox")
    synced(cli)
    assert places_of(WORD, session.store) == []


def test_the_copy_of_a_token_that_was_replaced_is_cleaned_too(org, cli):
    case, old = org.case(SAID), org.production_token
    assert cli("sync", key=old).code == 0
    store = session_at(org.url, old).store
    assert places_of(WORD, store)
    erase(org, case["source_call"])
    new = org.gateway.control("add_token", admin=org.admin, env="production")
    assert cli("sync", key=new).code == 0
    assert places_of(WORD, store) == []


@pytest.mark.parametrize("differs", ["address", "person"])
def test_the_orgs_other_copy_is_cleaned_too(org, cli, proxy, project, differs):
    case = org.case(SAID)
    earlier = {"url": proxy.url} if differs == "address" else {"key": org.lead}
    assert cli("test", "--case", case["name"], **earlier).code == 1
    assert cli("sync", **earlier).code == 0
    store = session_at(org.url, org.admin).store
    assert places_of(WORD, store, project)
    erase(org, case["source_call"])
    # The new copy never sees the case, and the gateway's run still quotes it.
    for _ in range(2):
        synced(cli)
        assert places_of(WORD, store, project) == []


def test_a_fact_that_was_forgotten_at_another_address_stays_away(org, cli, proxy):
    recalling_case(org, MARTA)
    assert cli("sync", url=proxy.url).code == 0
    assert cli("memory", "forget", MARTA, "--prod", "--yes", url=proxy.url).code == 0
    synced(cli)
    assert places_of("penicillin", session_at(org.url, org.admin).store) == []


def recalling_case(org, contact, allergy="penicillin", env="production"):
    """The call that taught the fact, and the case of a later one that recalled it."""
    taught = org.chat(f"Hello, I am allergic to {allergy}.", contact=contact, env=env)
    case = org.case(lines.GROUNDED, contact=contact, env=env)
    assert case["golden"]["memory"] == [f"Allergic to {allergy}."]
    return taught, case


def test_a_forgotten_fact_leaves_the_disk_and_stays_away(org, cli, project):
    taught, case = recalling_case(org, MARTA)
    store = session_at(org.url, org.admin).store
    synced(cli)
    assert cli("test", "--case", case["name"]).code == 1
    assert f"{case['name']}.json" in places_of("penicillin", store, project)

    forgot = cli("memory", "forget", MARTA, "--prod", "--yes", "--json")
    assert forgot.json == {
        "forgotten": 1,
        "calls": sorted([taught, case["source_call"]]),
        "cases": [case["name"]],
        "warnings": [],
    }
    assert places_of("penicillin", store, project) == []
    store.cache.path.unlink()
    synced(cli)
    assert cli("test", "--case", case["name"]).code == 1
    assert places_of("penicillin", store, project) == []
    assert inbox.case_by_id(store, case["id"]).golden["memory"] == ["[forgotten]."]


def test_another_contact_keeps_a_fact_with_the_same_words(org, cli):
    (_, hers), (_, his) = recalling_case(org, MARTA), recalling_case(org, "crm-7")
    store = session_at(org.url, org.admin).store
    said = cli("memory", "forget", MARTA, "--prod", "--yes").out
    assert (hers["name"] in said, his["name"] in said) == (True, False)
    synced(cli)
    assert "penicillin" not in json.dumps(inbox.case_by_id(store, hers["id"]).wire)
    assert inbox.case_by_id(store, his["id"]).wire == his


def test_a_fact_goes_with_the_call_that_taught_it(org, cli):
    taught, _ = recalling_case(org, MARTA)
    store = session_at(org.url, org.admin).store
    synced(cli)
    assert places_of("penicillin", store)
    erase(org, taught)
    for _ in range(2):
        synced(cli)
        assert places_of("penicillin", store) == []


def test_a_fact_of_the_teams_process_is_said_to_remain_and_the_advice_erases_it(org, cli):
    taught, case = recalling_case(org, MARTA, env="sandbox")
    said = cli("memory", "forget", MARTA, "--yes").out
    assert said.startswith(f"Nothing was remembered about {MARTA} in this key's corner.")
    assert all(words in said for words in ("remains in the team's corner", taught, case["name"]))
    erase(org, taught, "sandbox")
    assert "memory" not in org.case(lines.GROUNDED, contact=MARTA, env="sandbox")["golden"]
