"""`today`, on the real gateway."""

from pinecall_tui.store.documents import documents
from pinecall_tui.store.today import AGENT_WEEK
from tests.support import lines
from tests.support.made_days import DAY, make_grounded_fall, wait_until_counted
from tests.support.sessions import session_at


def by_kind(outcome):
    return {finding["kind"]: finding for finding in outcome.json["findings"]}


def test_a_fall_comes_first_with_its_version_online_and_offline(org, cli, proxy):
    assert "Nothing is cached" in cli("today", "--offline", url=proxy.url).err
    make_grounded_fall(org)
    told = cli("today", "--json", url=proxy.url)
    worst = told.json["findings"][0]
    assert (told.code, told.json["env"], told.json["quiet"]) == (0, "production", False)
    assert (worst["kind"], worst["level"], worst["judge"]) == ("judge", "urgent", "grounded")
    assert (worst["before"], worst["now"]) == (
        {"held": 60, "settled": 60},
        {"held": 1, "settled": 7},
    )
    assert [version["version"] for version in worst["versions"]] == [1]
    assert list(by_kind(told)) == ["judge", "tool", "new cases", "groups"]
    # The tool's error is in the call's log alone, where an erasure reaches it.
    assert "Sunday" not in str(documents(session_at(proxy.url, org.admin).store, AGENT_WEEK))

    token = cli("today", "--json", key=org.production_token)
    assert by_kind(token)["judge"] == worst and "hidden" in by_kind(token)

    proxy.go_offline()
    offline = cli("today", "--offline", url=proxy.url)
    assert "grounded ▼86 100% → 14%" in offline.out and "Offline: as synced" in offline.err
    assert cli("today", url=proxy.url).code == 2


def test_a_quiet_day_says_so_once_there_are_verdicts(org, cli):
    assert "No calls in production this week" in cli("today").out
    org.chat(*lines.HOLDS)
    wait_until_counted(org, 1)
    assert "A quiet day, and nothing needs you: 1 call this week, 100% held" in cli("today").out
    assert "Did you mean front-desk?" in cli("today", "--agent", "frontdesk").err


def test_a_key_without_production_gets_its_cases_and_is_told_the_rest(shared_org, cli):
    told = cli("today", "--json", "--agent", "front-desk", key=shared_org.developer)
    found = by_kind(told)
    assert (told.code, told.json["env"], told.json["quiet"]) == (0, "sandbox", False)
    assert "Production left 6 cases this week" in found["production cases"]["summary"]
    assert found["groups"]["step"] == "diagnose" and found["nightly"]["cases"] == 1
    assert "You have no production access" in found["hidden"]["why"]
    assert cli("today", "--prod", key=shared_org.developer).code == 2


def test_a_model_that_is_down_is_no_good_day_here_or_in_drift(org, cli, model):
    answered = org.chat(*lines.HOLDS)
    wait_until_counted(org, 1)
    org.gateway.control("copy_call", call=answered, ages_s=[10 * DAY])
    model.fail("agent")
    down = org.chat(lines.GROUNDED)
    wait_until_counted(org, 2)
    org.gateway.control("copy_call", call=down, ages_s=[2 * DAY] * 5)

    told = cli("today", "--json").json
    assert (told["quiet"], told["findings"][0]["kind"]) == (False, "silent")
    for window, words in (("7d", "seldom answered on"), ("168h", "never answered in 6 of 7")):
        drift = cli("drift", "--prod", "--agent", "front-desk", "--window", window)
        assert (drift.code, words in drift.out) == (2, True), drift.out
