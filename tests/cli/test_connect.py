import json
import secrets
from pathlib import Path

import pytest

from pinecall_tui.actions import login
from pinecall_tui.actions.session import Session
from pinecall_tui.core.credentials import Credentials, save_sign_in, session_file
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import APPROVED, PENDING
from pinecall_tui.models.cases.decisions import Decision, Verdict
from pinecall_tui.store import outbox


def states(ran):
    return {check["check"]: check["state"] for check in ran.json["checks"]}


def test_login_saves_the_key_of_an_approved_pairing(cli, org, proxy):
    def approve(reply):
        if "code" in reply:
            org.api()("POST", f"/v1/login/pairings/{reply['code']}")

    proxy.rewrite("/login/pairings", approve)
    ran = cli("login", f"{proxy.url}/", "--json")
    assert ran.json == {"url": proxy.url, "org": org.slug, "name": "Ana"}
    assert f"{proxy.url}/cli?c=" in ran.err
    assert "PINECALL_KEY comes first" in ran.err
    assert session_file().stat().st_mode & 0o777 == 0o600
    session = Session.open()
    assert session.identify().slug == org.slug
    assert session.credentials.key not in ran.out + ran.err
    session.close()

    with pytest.raises(Problem, match="cancelled"):
        login.await_key(login.start_pairing(org.url), lambda: True)
    with pytest.raises(Problem, match="expired"):
        login.await_key(login.Pairing(org.url, secrets.token_hex(4)), lambda: False)


def test_a_projects_org_is_looked_up_and_remembered(shared_org):
    save_sign_in(shared_org.url, shared_org.admin, shared_org.slug)
    link = Path("pinecall.json")
    link.write_text(json.dumps({"gateway": shared_org.url, "org": "elsewhere"}))
    with pytest.raises(Problem, match=f"not among yours .{shared_org.slug}"):
        Session.open()
    link.write_text(json.dumps({"gateway": shared_org.url, "org": shared_org.id}))
    assert Session.open().credentials.key == shared_org.admin
    assert shared_org.id in session_file().read_text()


def test_doctor_names_each_problem(cli, shared_org, proxy, speaker):
    healthy = cli("doctor", "--json", url=proxy.url)
    assert (healthy.code, set(states(healthy).values())) == (0, {"ok"})
    barred = cli("doctor", "--prod", "--json", key=shared_org.qa)
    assert barred.code == 1
    assert (states(barred)["role"], states(barred)["environment"]) == ("warning", "broken")
    refused = cli("doctor", key="pc_live_not-a-real-key")
    assert refused.code == 2
    assert "pinecall-tui login" in refused.out
    assert "not-a-real-key" not in refused.out
    proxy.go_offline()
    down = cli("doctor", "--json", url=proxy.url)
    assert (down.code, states(down)["address"], states(down)["cache"]) == (2, "blocked", "ok")


def test_sync_sends_the_outbox_and_reports_a_conflict(cli, org):
    free, taken = org.case(), org.case()
    assert "prefetch_calls = false" in cli("sync").err
    session = Session.open(credentials=Credentials(org.url, org.admin, "a test"))
    rest = ("front-desk", "production", free["group"], PENDING, None, Verdict(APPROVED), 0)
    outbox.add(session.store, [Decision(case["id"], *rest) for case in (free, taken)])
    session.close()
    org.decide(taken, "dismissed", org.qa)
    assert "2 decisions unsent" in cli("doctor").out
    ran = cli("sync")
    assert ran.code == 1
    assert "1 decision sent" in ran.out
    assert f"{taken['name']} was not approved. It was dismissed first by Cleo" in ran.out
    assert [case["id"] for case in org.cases("approved")] == [free["id"]]
    assert cli("doctor").code == 1
