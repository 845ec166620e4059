"""`judges label`, `agreement NAME` and `try --labelled`, and the labels that `sync` sends."""

import json
from contextlib import closing

import pytest

from pinecall_tui.actions.session import Session
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.models.judges.labels import Label
from pinecall_tui.store import labels
from tests.support import lines


@pytest.fixture
def judges(org, cli):
    return lambda *argv: cli("judges", *argv, "--agent", "front-desk", "--prod")


def agreement(judges, name):
    return json.loads(judges("agreement", name, "--json").out)


def test_labels_are_replaced_follow_the_question_and_go_with_their_call(org, cli, judges):
    judges("add", "no-price", 'The agent never says "euros".')
    judges("add", "mood", "Mood?", "--answer", "score")
    broke, held = org.chat(lines.GROUNDED), org.chat("Hello.")
    for words, *argv in [
        ("labelled no production call", "try", "no-price", "--labelled"),
        ("Only held or broken", "label", "mood", held, "held"),
        ("Did you mean no-price?", "label", "no-prise", held, "held"),
        ("No call call_0", "label", "no-price", "call_0", "held"),
        ("invalid choice", "label", "no-price", held, "yes"),
    ]:
        refused = judges(*argv)
        assert refused.code == 2 and words in refused.err, argv
    assert "but the judge said broken" in judges("label", "no-price", broke, "held").out
    judges("label", "no-price", held, "broken")
    assert json.loads(judges("label", "no-price", held, "held", "--json").out)["verdict"] == "held"
    assert agreement(judges, "no-price")["disagreements"] == [
        {"call": broke, "label": "held", "verdict": "broken"}
    ]

    judges("add", "no-price", 'The agent never says "zebra".', "--yes")
    assert agreement(judges, "no-price")["compared"] == 0
    org.api(env="production")("DELETE", f"/v1/calls/{broke}")
    tried = judges("try", "no-price", "--labelled", "--json")
    found = json.loads(tried.out)
    assert "up to 2 evals" in tried.err
    assert (found["evals"], found["unreadable"], found["after"]["agreed"]) == (1, 1, 1)
    assert cli("sync").code == 0
    now = agreement(judges, "no-price")
    assert (now["labelled"], now["agreed"], now["kappa"]) == (1, 1, None)


def test_sync_sends_what_waits_and_a_dismissal_replaces_a_label(org, cli, judges):
    case = org.case()
    call = case["source_call"]
    assert cli("sync").code == 0
    with closing(Session.open(credentials=Credentials(org.url, org.admin, "the test"))) as session:
        for judge in ("deleted", "grounded"):
            labels.add(session.store, Label(call, judge, "front-desk", "production", False))
    synced = cli("sync", "--json")
    report = json.loads(synced.out)
    assert (synced.code, report["labels_sent"]) == (1, 1)
    assert [label["judge"] for label in report["labels_not_sent"]] == ["deleted"]
    assert "agrees with 1 of 1" in judges("agreement").out

    judges("label", "grounded", call, "broken")
    assert cli("cases", "dismiss", case["name"], "--judge-was-wrong", "grounded").code == 0
    assert agreement(judges, "grounded")["matrix"]["false_alarms"] == 1
