"""Shrinking, on the real gateway."""

import json
import threading

import pytest

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases.keep_and_pull import forget_case
from pinecall_tui.actions.cases.shrink import shrink_case
from pinecall_tui.actions.runs.select import Selection, choose_suite
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.shrinking import Ending
from pinecall_tui.store.replays import newest_replays
from tests.support import lines
from tests.support.sessions import files_containing, session_at


@pytest.fixture
def pool(org):
    org.hold()
    with AgentPool(session_at(org.url, org.admin)) as opened:
        yield opened


def said(result):
    return [turn["say"] for turn in json.loads(result.path.read_text())["turns"]]


def test_twelve_lines_shrink_to_the_two_that_break_together(org, pool):
    result = shrink_case(pool, Case.from_wire(org.case(*lines.RAMBLING)))
    assert said(result) == list(lines.RAMBLING_MATTERS)
    assert (result.ending, result.judge, result.tally.held) == (Ending.MINIMAL, "promises", 0)
    runs = org.api()("GET", "/v1/evals/runs")["runs"]
    assert sum(len(run["calls"]) for run in runs) == result.plays > len(runs)


def test_a_cut_opens_in_the_state_of_that_moment_and_displaces_nothing(org, pool):
    case = Case.from_wire(org.decide(org.case(lines.EVENT, lines.GROUNDED), "approved"))
    other = {"turns": [{"say": "Hello"}], "expect": {"not": ["euros"]}}
    route = f"/v1/agents/front-desk/cases/{case.name}-shrunk"
    org.api()("PUT", route, {"golden": other | {"name": "by-hand"}})
    folder = pool.session.project.goldens_folder("front-desk")
    folder.mkdir(parents=True)
    (mine := folder / f"{case.name}-shrunk-2.json").write_text(json.dumps(other))

    result = shrink_case(pool, case)

    assert said(result) == [lines.GROUNDED]
    assert result.golden["state"]["released"] == ["friday 11:00"]
    assert json.loads(mine.read_text()) == other
    suite = choose_suite(pool.session, "front-desk", Selection()).goldens
    assert {golden.name.removeprefix(case.name): bool(golden.case) for golden in suite} == {
        "": True,
        "-shrunk": True,
        "-shrunk-2": False,
        "-shrunk-3": False,
    }
    replay = newest_replays(pool.session.store, {})[case.id]
    assert replay.golden == case.name


def test_stopping_saves_the_shortest_so_far_and_erasure_reaches_the_cuts(org, pool):
    case = Case.from_wire(org.case("Zanzibar calling.", lines.GROUNDED))
    stop = threading.Event()
    result = shrink_case(
        pool, case, on_progress=lambda now: len(now.kept) == 1 and stop.set(), stop=stop
    )
    assert (result.ending, said(result)) == (Ending.STOPPED, [lines.GROUNDED])

    assert files_containing(pool.session.store, "zanzibar")
    forget_case(pool.session, case)
    assert not files_containing(pool.session.store, "zanzibar")


def test_an_outage_is_not_taken_for_a_case_that_holds(org, pool, model):
    case = Case.from_wire(org.case())
    model.fail("agent")
    result = shrink_case(pool, case, max_plays=1)
    assert (result.ending, result.path, result.exit_code) == (Ending.ERROR, None, 2)
    assert "model outage" in result.cause


def test_a_step_is_followed_to_its_new_turn_and_a_demand_is_not_shrunk(org, pool):
    def written(name, *turns):
        golden = {"name": name, "turns": [{"say": "Hi"}, *turns], "expect": {"says": ["zebra"]}}
        route = f"/v1/agents/front-desk/cases/{name}"
        return Case.from_wire(org.api()("PUT", route, {"golden": golden}))

    step = {"say": lines.GROUNDED, "then": [{"reply": {"not": ["euros"]}}]}
    shrunk = shrink_case(pool, written("step", step), max_plays=4)
    assert (shrunk.golden["turns"], shrunk.golden["expect"]) == ([step], {})

    refused = shrink_case(pool, written("demand"))
    assert (refused.exit_code, refused.path, refused.plays) == (2, None, 2)
    assert "broke only on says" in refused.cause
