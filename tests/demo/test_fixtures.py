"""The fixtures give what the other tests rely on."""

import httpx
import pytest
from websockets.sync.client import connect

from pinecall_tui.demo.server.model.luck import Luck
from tests.support import lines
from tests.support.org import ApiError, Org


def judges_of(case):
    return sorted(broken["judge"] for broken in case["broke"])


def entries_of(org, call, kind):
    log = org.api(env="production")("GET", f"/v1/calls/{call}/events")["entries"]
    return [entry["data"] for entry in log if entry["type"] == kind]


def test_the_shared_org_contains_what_its_docstring_says(shared_org):
    waiting = sorted(shared_org.cases("pending"), key=lambda case: -case["created_at"])
    assert [judges_of(case) for case in waiting] == [
        ["grounded"],
        ["consent"],
        ["promises"],
        ["grounded"],
        ["grounded", "promises"],
        ["disclosed"],
        ["grounded"],
        ["grounded"],
    ]
    golden = waiting[2]["golden"]
    assert golden["state"]["patient"] == "Marta Ruiz"
    assert "Allergic to penicillin." in golden["memory"]
    assert golden["turns"][1]["event"]["name"] == "slot.released"
    assert waiting[5]["source_env"] == "sandbox"
    assert waiting[6]["persona"] == "price-checker"
    assert waiting[7]["agent"] == "billing"
    assert len(shared_org.cases()) == 10


def test_a_new_org_takes_over_the_agents_and_has_its_own_people(org):
    assert org.cases() == []
    assert org.api()("GET", "/v1/agents/billing/settings")["team"]["version"] == 1
    assert org.api(org.lead, "production")("GET", "/v1/whoami")["name"] == "Dana"
    with pytest.raises(ApiError, match="Ben has no production access"):
        org.api(org.developer, "production")("GET", "/v1/whoami")
    app = org.hold(org.developer)
    assert [row["app"] for row in org.api(org.developer)("GET", "/v1/apps")["apps"]] == [app]


def test_the_shared_org_gets_its_agents_back(shared_org):
    Org(shared_org.gateway)
    with pytest.raises(ApiError):
        shared_org.api()("GET", "/v1/agents/front-desk/settings")
    shared_org.take_agents()
    assert shared_org.api()("GET", "/v1/agents/front-desk/settings")["team"]["version"] == 1


def test_cases_are_copied_by_the_thousand(org):
    org.case()
    org.copy_cases(1000, "dismissed")
    copies = org.cases("dismissed")
    assert len({case["name"] for case in copies}) == 1000
    assert all(case["golden"]["name"] == case["name"] for case in copies)


def test_the_judge_fails_while_the_agent_answers(org, model):
    model.fail("judge")
    call = org.chat(lines.GROUNDED)
    assert entries_of(org, call, "turn.agent")[-1]["text"] == "A cleaning costs 45 euros."
    verdicts = {
        judgment["verdict"] for judgment in entries_of(org, call, "call.score")[0]["judges"]
    }
    assert not verdicts & {"held", "broken"}
    model.restore()
    assert judges_of(org.case()) == ["grounded"]


def test_luck_follows_its_seed_until_the_test_ends(org, model):
    def guesses():
        return "45 euros" in entries_of(org, org.chat(lines.GROUNDED), "turn.agent")[-1]["text"]

    foretold = Luck({"grounded": 0.5}, seed=2)
    model.luck(grounded=0.5, seed=2)
    assert [guesses(), guesses()] == [foretold.strikes("grounded") for _ in "12"] == [True, False]
    model.luck(grounded=0)
    org.release_all()
    assert guesses()


def test_many_calls_are_judged_on_the_version_that_the_canary_gives_each(org):
    api, desk = org.api(env="production"), "/v1/agents/front-desk/settings"
    api("PUT", desk, {"config": {"knowledge": lines.TEMPTING_FIX}, "team": True})
    api("PUT", f"{desk}/canary", {"version": 2, "share": 50, "team": True})
    calls = org.chats(6)
    assert len(set(calls)) == 6
    for call in calls:
        verdicts = entries_of(org, call, "call.score")[0]["judges"]
        broken = [verdict["name"] for verdict in verdicts if verdict["verdict"] == "broken"]
        is_candidate = api("GET", f"/v1/calls/{call}/settings")["canary"]
        assert broken == ["never-stumped" if is_candidate else "grounded"]


@pytest.fixture
def through(proxy, org):
    headers = {"Authorization": f"Bearer {org.admin}"}
    with httpx.Client(base_url=proxy.url, headers=headers) as client:
        yield client


def test_the_proxy_passes_streams_and_cuts_them(proxy, through, org):
    org.hold()
    address = proxy.url.replace("http", "ws") + "/v1/chat?agent=front-desk"
    with connect(address, additional_headers={"Authorization": f"Bearer {org.admin}"}) as chat:
        assert "call.started" in chat.recv(20)
    with through.stream("GET", "/v1/events") as feed:
        frames = feed.iter_lines()
        assert next(frames) == "retry: 1000"
        proxy.go_offline()
        with pytest.raises(httpx.TransportError):
            list(frames)
    with pytest.raises(httpx.ConnectError):
        through.get("/v1/whoami")
    proxy.go_online()
    assert through.get("/v1/whoami").json()["name"] == "Ana"
    proxy.stall()
    with pytest.raises(httpx.ReadTimeout):
        through.get("/v1/whoami", timeout=0.1)


def test_the_proxy_answers_rewrites_and_loses_replies(proxy, through, org):
    proxy.rewrite("/whoami", lambda reply: reply.update(novel=1))
    proxy.answer(429, {"detail": "wait"}, headers={"Retry-After": "7"}, times=1)
    assert through.get("/v1/whoami").headers["Retry-After"] == "7"
    assert through.get("/v1/whoami").json()["novel"] == 1
    proxy.lose_reply("PUT", "/judging")
    with pytest.raises(httpx.RemoteProtocolError):
        through.put("/v1/org/judging", json={"on": False})
    assert org.api()("GET", "/v1/org/judging")["on"] is False
    assert proxy.requests[-1] == ("PUT", "/v1/org/judging")
