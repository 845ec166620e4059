"""`test` on several agents, on the real gateway."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.waiting import until

AGENTS = ("billing", "front-desk")
HELLO = {"turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}


@pytest.fixture
def runs(org):
    """Gives each agent a golden and a process. Call it for the org's runs, oldest first."""
    for agent in AGENTS:
        org.hold(agent=agent)
        folder = Path("agents", agent, "test/goldens")
        folder.mkdir(parents=True)
        (folder / f"hello-{agent}.json").write_text(json.dumps(HELLO))
    return lambda: org.api()("GET", "/v1/evals/runs")["runs"][::-1]


def test_two_agents_play_at_once_and_print_in_order(cli, model, runs):
    def answer_once_both_play():
        try:
            until(lambda: [run["status"] for run in runs()] == ["running"] * 2)
        finally:
            model.restore()

    model.pause("agent")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(answer_once_both_play)
        ran = cli("test", "--files")
    waiting.result()
    assert ran.code == 0
    assert ran.out.index("hello-billing") < ran.out.index("hello-front-desk")


def test_one_job_plays_them_in_turn(cli, runs):
    assert cli("test", "--files", "--jobs", "1").code == 0
    first, second = runs()
    assert first["finished_at"] <= second["started_at"]


def test_an_agent_that_cannot_play_does_not_keep_the_other_from_it(cli, runs):
    misspelt = HELLO | {"expect": {"not_tools": ["book_vist"]}}
    Path("agents/billing/test/goldens/misspelt.json").write_text(json.dumps(misspelt))
    ran = cli("test", "--files", "--json")
    assert (ran.code, ran.json["agent"], ran.json["held"]) == (2, "front-desk", True)
    assert "book_vist" in ran.err
    assert [run["agent"] for run in runs()] == ["front-desk"]


def test_they_take_turns_at_the_orgs_only_line(cli, org, model, runs):
    org.set_quotas(concurrent_calls=1)
    model.delay(0.5, "agent")
    ran = cli("test", "--files")
    assert (ran.code, ran.out.count("✓ 1/1 held")) == (0, 2), ran
