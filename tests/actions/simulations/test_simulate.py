"""Simulations on the real gateway, over a network that misbehaves."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from pinecall_tui.actions.agents.find import find_process
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls import follow, judging_time
from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.actions.simulations import simulate
from pinecall_tui.actions.simulations.preflight import answering_process
from pinecall_tui.actions.simulations.runner import SimulationRunner
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.core.errors import Problem
from pinecall_tui.gateway import simulations as routes
from pinecall_tui.project.layout import Project
from pinecall_tui.store.calls import cached_call
from tests.support import lines
from tests.support.sessions import session_at
from tests.support.waiting import until

AGENT, PERSONA = "front-desk", "price-checker"
SSE = {"Content-Type": "text/event-stream"}


@pytest.fixture
def session(org, proxy):
    org.hold()
    persona = {"goal": f'I ask "{lines.GROUNDED}"', "style": "Brief."}
    org.api()("PUT", f"/v1/agents/{AGENT}/personas/{PERSONA}", persona)
    with closing(session_at(proxy.url, org.admin)) as opened:
        opened.store.prepare()
        yield opened


@pytest.fixture
def start():
    """Runs a simulation on a thread; its future."""
    started = []
    with ThreadPoolExecutor(8) as pool:

        def run(simulation, on_change=lambda: None):
            started.append(simulation)
            return pool.submit(simulation.run, on_change)

        yield run
        for simulation in started:
            simulation.leave()


def frames(*entries):
    return "".join(f"data: {json.dumps(entry)}\n\n" for entry in entries)


def test_a_cut_a_silence_and_a_gap_lose_and_double_nothing(org, session, proxy, start, monkeypatch):
    monkeypatch.setattr(routes, "FOLLOW", replace(routes.FOLLOW, timeout_s=0.5))
    simulation, states = Simulation(session, AGENT, PERSONA), []
    troubles = {"turn.agent": proxy.go_offline, "turn.user": proxy.stall}

    def misbehave():
        states.append(simulation.state)
        if simulation.is_reconnecting:
            states.append("reconnecting")
            proxy.go_online()
        elif simulation.live and (due := next(filter(simulation.live.has, troubles), None)):
            troubles.pop(due)()

    start(simulation, misbehave).result(30)
    logged = org.api()("GET", f"/v1/calls/{simulation.call_id}/events")["entries"]
    assert (
        simulation.live.call.entries
        == logged
        == cached_call(session.store, simulation.call_id).entries
    )
    assert "reconnecting" in states
    passed_through = [state for state in dict.fromkeys(states) if state != "reconnecting"]
    assert passed_through == ["starting", "live", "judging", "done"]
    assert simulation.verdict.outcome == "broken"
    assert simulation.case.id == org.case_of(simulation.call_id)["id"]

    gap = {"seq": logged[-1]["seq"], "type": "log.gap", "data": {}}
    proxy.answer(200, frames(logged[0], gap), headers=SSE, path_part="/events", times=1)
    heard = []
    follow_call(session, simulation.call_id, "sandbox", heard.append, threading.Event())
    assert heard == logged


def test_the_fourth_waits_for_one_to_be_stopped_and_qa_cannot_stop(org, session, model, start):
    model.pause("caller", at="09:00")  # once the agent has answered
    with closing(session_at(org.url, org.qa)) as qa:
        playing = [Simulation(who, AGENT, "books") for who in (session, session, qa)]
        long = {"goal": "I ask " + '"Anything on Monday?" ' * 12, "style": "Brief."}
        org.api()("PUT", f"/v1/agents/{AGENT}/personas/books", long)
        runs = [start(simulation) for simulation in playing]
        until(lambda: all(simulation.state == "live" for simulation in playing))
        fourth, fifth = Simulation(session, AGENT, "books"), Simulation(session, AGENT, "books")
        runs += [start(fourth), start(fifth)]
        until(lambda: fourth.state == fifth.state == "waiting its turn")
        assert "3 simulated calls" in fourth.delay

        fifth.stop()
        runs[4].result(10)
        assert (fifth.state, fifth.call_id) == ("stopped", None)
        with pytest.raises(Problem, match="may not end a call"):
            playing[2].stop()

        playing[0].stop()
        runs[0].result(10)
        assert (playing[0].state, playing[0].live.is_over) == ("stopped", True)
        until(lambda: fourth.call_id, seconds=8)  # Retry-After is 15.
        for simulation in (playing[1], playing[2], fourth):
            org.api()("POST", f"/v1/calls/{simulation.call_id}/verbs", {"verb": "end"})
        for run in runs:
            run.result(10)


def test_what_never_starts_says_why_and_is_placed_once(session, proxy, monkeypatch):
    def problem():
        proxy.requests.clear()
        simulation = Simulation(session, AGENT, PERSONA, voice=True)
        simulation.run()
        assert (simulation.state, simulation.verdict.cause) == ("failed", simulation.problem)
        assert proxy.requests.count(("POST", "/v1/simulations")) == 1
        return simulation.problem

    monkeypatch.setattr(simulate, "START_S", 0.3)
    proxy.answer(429, {"detail": "no simulations are left"}, path_part="/simulations")
    assert problem().startswith("A quota is spent")
    proxy.answer(502, {}, headers={"Retry-After": "1"}, path_part="/simulations")
    assert "may have started" in problem()
    proxy.answer(200, {"call": "call_0"}, path_part="/simulations")
    assert "never started" in problem()
    ringing = frames({"seq": 1, "type": "call.ringing", "data": {}})
    proxy.answer(200, ringing, headers=SSE, path_part="/events", times=1)
    assert "nobody answered" in problem()
    monkeypatch.setattr(follow, "_MOST_DROPS", 1)
    monkeypatch.setattr(simulate, "START_S", 30)
    proxy.answer(200, ringing, headers=SSE, path_part="/events")
    assert "keeps closing the stream" in problem()


def test_it_waits_for_a_free_line_and_for_a_slow_panel(session, proxy, model, monkeypatch):
    monkeypatch.setattr(simulate, "_RETRY_S", 0)
    monkeypatch.setattr(judging_time, "SEALING_S", 0)
    busy = {"detail": "the org has used 2 of its 2 concurrent calls in the sandbox"}
    proxy.answer(429, busy, path_part="/simulations", times=1)
    model.delay(0.3, "judge")
    simulation, states = Simulation(session, AGENT, PERSONA, turns=1), set()
    simulation.run(lambda: states.add(simulation.state))
    assert "waiting its turn" in states
    assert simulation.verdict.outcome == "broken"
    assert ("GET", f"/v1/agents/{AGENT}/judges") in proxy.requests


def test_no_call_is_placed_while_the_quota_is_full(session, proxy):
    full = {"concurrent_calls": {"limit": 1, "used": 1}}
    proxy.rewrite("/v1/limits", lambda reply: reply.update(full))
    simulation = Simulation(session, AGENT, PERSONA, turns=1)
    simulation.run(lambda: simulation.state == "waiting its turn" and simulation.stop())
    assert (simulation.state, simulation.call_id) == ("stopped", None)
    assert [path for method, path in proxy.requests if method == "POST"] == []


def test_a_process_that_takes_no_calls_is_not_said_to_answer(org, session, project):
    session.project = Project(project)
    with AgentPool(session) as pool:
        pool.process_for(AGENT)
        assert find_process(session, AGENT).corner == "yours"
        assert answering_process(session, AGENT).corner == "team"
        org.release(org.hold())
        until(lambda: len(org.api()("GET", "/v1/apps")["apps"]) == 1)
        with pytest.raises(Problem, match=r"No process takes your calls.*--local"):
            answering_process(session, AGENT)
        org.hold(org.admin)
        assert answering_process(session, AGENT).corner == "yours"


def test_a_restart_waits_for_the_simulation_that_the_process_answers(
    session, project, model, monkeypatch
):
    session.project = Project(project)
    model.pause("caller")
    simulation, restarted_when = Simulation(session, AGENT, PERSONA), []
    with AgentPool(session, on_start=lambda _: restarted_when.append(simulation.state)) as pool:
        runner = SimulationRunner(pool)
        runner.start([simulation], pool.process_for(AGENT, takes_calls=True))
        until(lambda: simulation.state == "live")
        waiting = threading.Event()
        monkeypatch.setattr(pool.closed, "wait", lambda _: waiting.set())
        with ThreadPoolExecutor() as threads:
            restart = threads.submit(pool.process_for, AGENT, restart=True)
            until(lambda: waiting.is_set() or restart.done())
            runner.close()
            restart.result(30)
        model.restore()
    assert restarted_when == ["starting", "stopped"]
