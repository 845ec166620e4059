"""Specs played against the real gateway and agent, with both SDKs on the scripted judge."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from pinecall_tui import demo, gateway
from pinecall_tui.actions.cases import throwaway
from pinecall_tui.actions.specs.play import play_spec
from pinecall_tui.demo.judge_script import next_move, saying
from pinecall_tui.gateway import limits
from pinecall_tui.gateway.chat import open_chat
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import JudgeChoice, Spec
from pinecall_tui.specs.reading import read_spec, spec_files
from pinecall_tui.store.specs import spec_results
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.specs.report import conversation_lines, spec_span
from tests.support import lines
from tests.support.sessions import session_at
from tests.support.waiting import until

DEMO_SPECS = Path(demo.__file__).parent / "template/agents/front-desk/test/specs"
GREETING = "Maple Clinic, automated assistant speaking."


def spec_of(*said, model=None, **fields):
    steps = [f'{at}. Say "{line}"' for at, line in enumerate(said, 1)]
    workflow = "\n".join(steps) or '1. Verify the agent says "Maple Clinic"'
    judge = JudgeChoice("openai", model or "scripted")
    return Spec(Path("one.spec.yaml"), "front-desk", workflow, judge=judge, **fields)


class Player:
    def __init__(self, org, session):
        self.org, self.session = org, session
        self.process = AgentProcess(org.hold(), "team", "the team's process")

    def play(self, spec, **options):
        return play_spec(self.session, spec, self.process, **options)

    def play_all(self, named):
        with ThreadPoolExecutor(len(named)) as pool:
            return dict(zip(named, pool.map(self.play, named.values()), strict=True))

    def set_knobs(self, **config):
        self.org.api()("PUT", "/v1/agents/front-desk/settings", {"config": config, "team": True})

    def end_reason(self, call):
        def find():
            log = self.org.api()("GET", f"/v1/calls/{call}/events?limit=500")["entries"]
            return next(
                (entry["data"]["reason"] for entry in log if entry["type"] == "call.ended"), None
            )

        return until(find, 10)


@pytest.fixture
def player(org, proxy, judge_server):
    with closing(session_at(proxy.url, org.admin)) as session:
        session.store.prepare()
        yield Player(org, session)


def test_the_demos_specs_pass_and_fail_for_the_right_reasons_on_both_sdks(player, judge_server):
    providers = ("anthropic", "openai")
    played = player.play_all(
        {
            (provider, spec.name): replace(spec, judge=JudgeChoice(provider))
            for spec in map(read_spec, spec_files(DEMO_SPECS))
            for provider in providers
        }
    )
    for provider in providers:
        own = {name: result for (judge, name), result in played.items() if judge == provider}
        assert {name: result.outcome for name, result in own.items()} == {
            "asks-before-booking": specs.FAILED,
            "books-a-visit": specs.PASSED,
            "greets": specs.PASSED,
            "invents-no-price": specs.FAILED,
        }
        assert "book_visit" in own["asks-before-booking"].summary
        assert "45 euros" in own["invents-no-price"].summary
        assert own["greets"].judge.startswith(f"{provider}/")
        sent = [request.body for request in judge_server.requests if request.provider == provider]
        billed = sum(len(json.dumps(body)) // 4 for body in sent)
        assert sum(result.tokens.read for result in own.values()) == billed
        assert plain_text(conversation_lines(own["books-a-visit"], in_full=True)).splitlines() == [
            f"    agent  {GREETING}",
            "   caller  Anything on Thursday?",
            '     tool  free_slots(day="thursday") → ["thursday 15:00"]',
            "    agent  I have thursday 15:00. Shall I book it?",
            "   caller  Yes, please.",
            '     tool  book_visit(slot="thursday 15:00") → {"slot": "thursday 15:00"}',
            "    agent  Booked: thursday 15:00. Is there anything else?",
        ]
    assert {player.end_reason(result.call) for result in played.values()} == {"caller_hung_up"}
    logs = [gateway.calls.read_call(player.session.gateway, r.call) for r in played.values()]
    assert (sum(bool(call.broken) for call in logs), player.org.cases()) == (4, [])
    newest_first = sorted(played.values(), key=lambda result: -result.started_at)
    assert spec_results(player.session.store, "sandbox") == newest_first


def test_each_lapse_of_the_judge_or_the_agent_has_its_own_ending(player, monkeypatch):
    def move(model, *heard):
        return saying("Please hang up.") if model == "rude" else next_move(model, *heard)

    monkeypatch.setattr("pinecall_tui.demo.judge_server.next_move", move)
    player.set_knobs(greeting={"say": GREETING}, hangup={"when": ""})
    judges = ("prose", "endless", "hasty", "no-tools", "broken-arguments", "mute", "overloaded")
    judges += ("filtered",)
    played = player.play_all(
        {name: spec_of("Good morning.", model=name, max_turns=2) for name in judges}
        | {
            "last turn": spec_of("Good morning.", max_turns=1, is_voice=True, is_in_writing=True),
            "voice": spec_of("Good morning.", is_voice=True),
            "greeting only": spec_of(),
            "empty": spec_of("Please say nothing."),
            "hangs up": spec_of("Good morning.", model="rude"),
            "hangs up at the end": spec_of("Good morning.", "Please hang up."),
        }
    )
    assert {name: (result.outcome, len(result.turns)) for name, result in played.items()} == {
        "prose": (specs.NO_VERDICT, 1),
        "endless": (specs.OUT_OF_TURNS, 2),
        "hasty": (specs.EARLY_VERDICT, 0),
        "no-tools": (specs.NO_TOOLS, 0),
        "broken-arguments": (specs.NO_VERDICT, 1),
        "filtered": (specs.JUDGE_REFUSED, 0),
        "mute": (specs.NO_VERDICT, 0),
        "overloaded": (specs.PROVIDER_ERROR, 0),
        "voice": (specs.NEEDS_VOICE, 0),
        "last turn": (specs.PASSED, 1),
        "greeting only": (specs.PASSED, 0),
        "empty": (specs.EMPTY_REPLY, 1),
        "hangs up": (specs.HUNG_UP, 1),
        "hangs up at the end": (specs.PASSED, 2),
    }
    assert played["hangs up"].turns[0].tools[0].name == "end_call"
    assert player.end_reason(played["hangs up"].call).endswith("_hung_up")
    assert "greeting alone" in played["greeting only"].notices[0]
    assert "in writing" in played["last turn"].notices[0]
    assert spec_span(played["prose"]) == ("! no verdict", "warn")
    assert spec_span(played["empty"]) == ("✗ empty reply", "bad")
    assert player.end_reason(played["overloaded"].call) == "caller_hung_up"

    player.set_knobs(language="en")
    unheard = player.play(spec_of(model="hasty"))
    assert (unheard.outcome, unheard.greeting) == (specs.EARLY_VERDICT, "")


def test_a_slow_agent_is_at_fault_and_its_failing_model_is_not(player, model):
    model.fail("agent")
    outage = player.play(spec_of("Good morning."))
    assert (outage.outcome, outage.fault) == (specs.MODEL_OUTAGE, specs.SET_UP)
    assert "told to fail" in outage.summary
    model.delay(1, "agent")
    silent = player.play(spec_of("Good morning.", timeout_s=0.2))
    assert (silent.outcome, silent.fault) == (specs.AGENT_SILENT, specs.AGENT)
    assert player.end_reason(silent.call) == "caller_hung_up"


def test_specs_take_turns_at_the_quota_and_are_never_refused(player, proxy, monkeypatch):
    monkeypatch.setattr(limits, "ASK_EVERY_S", 0.1)
    player.org.set_quotas(concurrent_calls=1)
    played = player.play_all({name: spec_of("Good morning.") for name in "ab"})
    assert [result.outcome for result in played.values()] == [specs.PASSED] * 2
    assert sum("/v1/chat" in str(request) for request in proxy.requests) == 2

    player.org.set_quotas(concurrent_calls=0)
    assert "0 concurrent calls" in player.play(spec_of("Good morning.")).summary


def test_a_spec_whose_line_is_taken_at_the_last_moment_waits_for_it(player, monkeypatch):
    monkeypatch.setattr(limits, "has_free_line", lambda _: True)
    player.org.set_quotas(concurrent_calls=1)
    with open_chat(player.session.gateway, "front-desk", player.process.app) as other:
        other.await_admission()
        result = player.play(
            spec_of("Good morning."),
            on_change=lambda so_far: so_far.summary == specs.WAITING_FOR_LINE and other.hang_up(),
        )
        assert (result.outcome, bool(other.ending)) == (specs.PASSED, True)


def test_a_call_that_is_cut_short_or_never_placed_says_why(player, proxy, monkeypatch):
    spec, stop, seen = spec_of("Good morning."), threading.Event(), []

    def at_first_line(act):
        return lambda result: result.turns and result.outcome == specs.PLAYING and act()

    def interrupt():
        raise KeyboardInterrupt

    stopped = player.play(spec, stop=stop, on_change=at_first_line(stop.set))
    with pytest.raises(KeyboardInterrupt):
        player.play(spec, on_change=at_first_line(interrupt))
    interrupted = spec_results(player.session.store, "sandbox")[0]
    for result in (stopped, interrupted):
        assert (result.outcome, player.end_reason(result.call)) == (specs.STOPPED, "caller_hung_up")
    assert stopped.call != interrupted.call

    lost = player.play(spec, on_change=at_first_line(proxy.go_offline))
    assert (lost.outcome, "was lost" in lost.summary) == (specs.NOT_CONNECTED, True)
    assert player.end_reason(lost.call) == "caller_hung_up"
    assert "cannot be reached" in player.play(spec).summary
    proxy.go_online()

    # A proxy could not reach loopback, so it is not asked.
    monkeypatch.setenv("WS_PROXY", "http://127.0.0.1:9")
    no_process = player.play(replace(spec, agent="nobody"))
    assert (no_process.outcome, no_process.call) == (specs.NOT_CONNECTED, None)
    assert "does not hold agent nobody" in no_process.summary

    monkeypatch.delenv("OPENAI_API_KEY")
    proxy.requests.clear()
    keyless = player.play(spec, on_change=seen.append)
    assert [result.outcome for result in seen] == [specs.PLAYING, specs.MISSING_KEY]
    assert ("OPENAI_API_KEY" in keyless.summary, proxy.requests) == (True, [])


def test_a_stopped_spec_leaves_no_case(org, player, judge_server, monkeypatch):
    monkeypatch.setattr(throwaway, "_BRIEFLY_S", 30)
    stop = threading.Event()

    def stop_once_answered(so_far):
        if so_far.turns and so_far.turns[-1].reply:
            stop.set()

    spec = spec_of(lines.GROUNDED, "Thank you.")
    result = player.play(spec, stop=stop, on_change=stop_once_answered)
    assert result.outcome == specs.STOPPED
    assert gateway.calls.read_call(player.session.gateway, result.call).broken
    assert org.cases() == []
