"""`ship` on the real gateway, with real calls."""

import time

import pytest

from pinecall_tui.actions.ship import watch
from tests.support import lines
from tests.support.callers import AGENT, SETTINGS, Corners
from tests.support.shipping import knowledge_at, version_of

CURE = lines.CURES["grounded"]
MOST_ROUNDS = 20


@pytest.fixture
def corners(org):
    return Corners(org)


@pytest.fixture
def ship(org, cli):
    return lambda *argv, **who: cli("ship", *argv, "--agent", AGENT, **who)


def begin(ship, corners, knowledge, *argv, share=50):
    corners.save("yours", knowledge=knowledge)
    started = ship("start", *argv, "--share", share, "--yes")
    assert started.code == 0, started.err
    return started


def grounded_in(ran):
    return next(row for row in ran.json["judges"] if row["judge"] == "grounded")


def watch_calls(org, ship, calls_a_round, *argv):
    """As a cron job would. The gateway splits calls at random, so their number cannot be fixed."""
    for _ in range(MOST_ROUNDS):
        org.chats(calls_a_round)
        if (looked := ship("watch", *argv, "--timeout", "0", "--yes", "--json")).code != 2:
            break
    return looked


def test_a_good_fix_is_found_better_and_promoted(org, cli, ship, corners):
    group = org.case(lines.GROUNDED)["group"]
    assert "There is no proof" in begin(ship, corners, CURE, group, share=80).out
    org.chats(20)
    ended = watch_calls(org, ship, 4, "--auto")
    assert (ended.code, ended.json["state"], ended.json["group"]) == (0, "promoted", group)
    grounded = grounded_in(ended)
    assert (grounded["control"]["rate"], grounded["candidate"]["rate"]) == (0, 1)
    assert corners.canary("production") is None and knowledge_at(org, 0, 99) == [CURE] * 2

    assert ship("status", group, key=org.lead).code == 0
    cli("agent", "rollback", "1", "--agent", AGENT, "--prod", "--yes")
    undone = ship("status", "--json")
    assert (undone.code, undone.json["state"]) == (2, "rolled back")


def test_a_fix_that_breaks_another_judge_is_worse_and_stopped(org, ship, corners):
    before = knowledge_at(org, 0, 99)
    begin(ship, corners, lines.TEMPTING_FIX, org.case(lines.GROUNDED)["group"])
    org.chats(8)
    looked = watch_calls(org, ship, 4)
    findings = {row["judge"]: row["finding"] for row in looked.json["judges"]}
    assert (looked.code, findings["grounded"], findings["never-stumped"]) == (1, "better", "worse")
    for refused in (ship("promote", "--yes"), ship("share", "60", "--yes")):
        assert refused.code == 2 and "The candidate is worse" in refused.err

    ended = ship("watch", "--auto", "--yes", "--json")
    assert (ended.code, ended.json["state"]) == (1, "stopped")
    assert knowledge_at(org, 0, 99) == before
    assert {version_of(org, call) for call in org.chats(4)} == {ended.json["control"]}


def test_equal_versions_stay_not_known_across_a_change_of_share_and_offline(
    org, cli, ship, corners
):
    begin(ship, corners, "We are on Maple Street.")
    org.chats(4)
    assert ship("share", "60%", "--yes", "--json").json["share"] == 60
    org.chats(4)
    looked = ship("watch", "--auto", "--timeout", "0", "--yes", "--json")
    assert (looked.code, looked.json["state"], looked.json["verdict"]) == (
        2,
        "running",
        "not known",
    )
    assert looked.json["weighted"] and looked.json["latency"]
    assert "counts:" not in cli("agent", "--agent", AGENT, "--prod").out
    cli("sync")
    assert ship("status", "--offline", "--json").json == looked.json


def test_a_colleagues_save_is_kept_or_dropped_only_by_name(ship, corners):
    begin(ship, corners, CURE)
    saved = corners.save("production", max_duration_s=300)
    looked = ship("watch", "--auto", "--yes")
    assert (
        looked.code == 2 and f"Dana saved v{saved}" in looked.out and "max-duration" in looked.out
    )
    for argv in (["promote"], ["stop"], ["stop", "--drop-save", saved - 1]):
        refused = ship(*argv, "--yes")
        assert refused.code == 2 and f"--keep-save {saved} or --drop-save" in refused.err
    assert corners.newest("production")["version"] == saved
    assert ship("promote", "--keep-save", saved, "--yes").code == 0
    config = corners.newest("production")["config"]
    assert (config["knowledge"], config["max_duration_s"]) == (CURE, 300)


def test_what_cannot_be_shipped_changes_nothing(org, ship, corners):
    assert "Your corner sets nothing" in ship("start", "--yes").err
    corners.save("yours", knowledge=CURE)
    for argv, who, words in (
        (["start"], {}, "add --yes"),
        (["start", "--share", "100", "--yes"], {}, "1 to 99%"),
        (["start", "--yes"], {"key": org.developer}, "no production access"),
        (["status"], {"key": org.production_token}, "token cannot read a canary"),
        (["stop", "--yes"], {}, "has no canary"),
        (["deployed", "--at", "yesterday"], {}, "such as 2026-05-01T14:30"),
        (["deployed", "--at", "2999-01-01"], {}, "in the future"),
    ):
        refused = ship(*argv, **who)
        assert refused.code == 2 and words in refused.err, argv
    assert (corners.newest("production")["version"], corners.canary("production")) == (1, None)


def test_a_candidate_that_the_gateway_refuses_leaves_no_pin(ship, corners, proxy):
    corners.save("yours", knowledge=CURE)
    proxy.answer(422, {"detail": "no such voice"}, method="PUT", path_part="/settings", times=1)
    proxy.rewrite("/canary", lambda reply: reply)
    assert "no such voice" in ship("start", "--yes", url=proxy.url).err
    assert (corners.newest("production")["version"], corners.canary("production")) == (1, None)


def test_watch_waits_out_an_outage_and_decides_nothing_on_it(ship, corners, proxy, monkeypatch):
    begin(ship, corners, CURE)
    monkeypatch.setattr(watch, "LOOK_EVERY_S", 0)
    looks = []

    def fail_next_look_then_end(reply):
        looks.append(reply)
        if len(looks) == 1:
            proxy.answer(503, path_part="/canary", times=1)
        else:
            corners.end_canary("production")

    proxy.rewrite("/insights/drift", fail_next_look_then_end)
    looked = ship("watch", "--auto", "--yes", "--json", url=proxy.url)
    assert (looked.code, looked.json["state"]) == (2, "stopped") and "Still watching" in looked.err


def test_a_production_that_sets_nothing_is_counted_from_the_start(org, ship, corners):
    org.api(env="production")("PUT", SETTINGS, {"config": {}, "team": True})
    org.chats(2)
    begin(ship, corners, CURE)
    org.chats(3)
    grounded = grounded_in(ship("status", "--json"))
    assert grounded["control"]["judged"] + grounded["candidate"]["judged"] == 3
    assert ship("stop", "--yes").code == 0 and corners.newest("production")["config"] == {}


def test_calls_that_hold_because_the_model_is_down_are_no_evidence(org, ship, model):
    org.chats(4)
    ship("deployed")
    model.fail("agent")
    org.chats(2)
    looked = ship("status", "--json")
    assert grounded_in(looked)["candidate"]["rate"] == 1
    assert looked.code == 2 and "Check that its model works" in looked.json["reason"]


def test_a_deploy_compares_the_calls_before_and_since(org, ship, corners):
    group = org.case(lines.GROUNDED)["group"]
    org.chats(3)
    deployed_at = time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(moment := time.time()))
    corners.save("production", knowledge=CURE)
    org.chats(3)
    marked = ship("deployed", group, "--at", f"{deployed_at}.{int(moment % 1 * 1e6):06}", "--json")
    grounded = grounded_in(marked)
    counts = [
        (grounded[side]["held"], grounded[side]["judged"]) for side in ("control", "candidate")
    ]
    assert (marked.code, marked.json["evidence"], counts) == (
        0,
        "before and since",
        [(0, 4), (3, 3)],
    )
    assert ship("status", group).code == 2
    org.chats(17)
    looked = ship("status", group)
    assert looked.code == 0 and "weaker evidence" in looked.out and "settings changed" in looked.out
