"""The Simulations screen, by its keys, on the real gateway."""

import asyncio
import re

from pinecall_tui.actions.calls.speaker import Speaker
from pinecall_tui.actions.simulations import preflight, simulate
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.screens.simulations.tabs import LIVE, PERSONAS
from tests.support import lines
from tests.support.pilot import open_app

AGENT = "front-desk"
TALKS_ON = "I ask " + '"Anything on Monday?" ' * 14
TIMINGS = re.compile(r"[\d.]+\sm?s\b")


def write_personas(org, **goals):
    for name, goal in goals.items():
        org.api()("PUT", f"/v1/agents/{AGENT}/personas/{name}", {"goal": goal, "style": "Brief."})


def runner_of(user):
    return user.context.screen("simulations").runner


def states_of(user):
    return [simulation.state for simulation in runner_of(user).simulations]


async def ask_to_start(user, tab=LIVE):
    await user.press("4")
    user.app.screen.show_tab(tab)
    await user.press("r")
    await user.sees("Simulate calls to front-desk")


async def test_four_at_once_one_waits_one_is_stopped_and_quitting_lists_the_rest(
    org, model, tmp_path, capsys
):
    org.hold()
    write_personas(org, ada=TALKS_ON, bea=TALKS_ON, cy=TALKS_ON, dee=TALKS_ON)
    model.pause("caller", at="09:00")  # once the agent has answered
    async with open_app(org, agent=AGENT, size=(160, 48), project=tmp_path) as user:
        await ask_to_start(user)
        await user.sees("answered by the team's process", "tools run for real")
        await user.press("enter")
        await user.sees("Tick at least one persona")
        user.burst(*" j j j ", "enter")
        await user.until(lambda: sorted(states_of(user)) == ["live"] * 3 + ["waiting its turn"])
        await user.sees("Live: 4 running", "○ waiting its turn", "▸ ada →", "bea →", "cy →")
        assert "dee →" not in user.words
        await user.press("G")
        await user.sees("bea →", "cy →", "▸ dee →")
        await user.pilot.resize_terminal(80, 24)
        await user.sees_no("cy →")
        await user.sees("dee →")

        await user.press("g", *"j" * (at := states_of(user).index("live")))
        await user.sees("caller Anything on Monday?", "tool free_slots")
        await user.press("x", "1")
        stopped = runner_of(user).simulations[at]
        await user.sees(f"The simulation of {stopped.persona}: ■ stopped")
        await user.until(lambda: sorted(states_of(user)) == ["live"] * 3 + ["stopped"])
        await user.press("4")
        await user.sees("Live: 3 running, 1 ended", "You stopped it.")
        await user.press("x")
        await user.sees("This call is over.")
        unfinished = runner_of(user).unfinished
    said = capsys.readouterr().err
    assert "3 simulations had not finished" in said
    for simulation in unfinished:
        assert f"{simulation.persona}: {simulation.call_id} goes on" in said
        org.api()("POST", f"/v1/calls/{simulation.call_id}/verbs", {"verb": "end"})


async def test_one_key_stops_them_all(org, model, tmp_path):
    org.hold()
    write_personas(org, ada=TALKS_ON, bea=TALKS_ON)
    model.delay(1, "caller")
    async with open_app(org, agent=AGENT, project=tmp_path) as user:
        await ask_to_start(user)
        user.burst(*" j ", "enter")
        await user.until(lambda: states_of(user) == ["live"] * 2)
        user.burst("X")
        await user.until(lambda: states_of(user) == ["stopped"] * 2)


async def test_the_projects_code_answers_and_what_broke_leads_to_its_case(
    org, project, proxy, ageless, snapshot
):
    org.hold()
    write_personas(org, pricey=f'I ask "{lines.GROUNDED}"')
    options = {"url": proxy.url, "agent": AGENT, "size": (80, 24), "project": project}
    async with open_app(org, **options) as user:
        # As after a run of goldens, whose process takes no calls.
        await asyncio.to_thread(user.context.pool.process_for, AGENT)
        await user.press("4")
        await user.sees("[Personas]", "pricey · own")
        await ask_to_start(user, PERSONAS)
        await user.sees("[x] pricey", "(•) this project's code", "( ) the team's process")
        await user.press("enter")
        await user.sees("Live: 1 ended", "✗ broke", "c opens its case")
        timeless = TIMINGS.sub(lambda found: " " * len(found[0]), user.still())
        assert "\n".join(timeless.splitlines()[2:]) == snapshot
        [played] = runner_of(user).simulations
        answering = preflight.answering_process(user.context.session, AGENT)
        assert answering.app == runner_of(user).processes[played].app
        await user.press("enter", "g")
        await user.sees("Answered by your process on this machine")
        await user.press("c")
        await user.sees("[1 Cases]", "Waiting 1", lines.GROUNDED)
        assert user.context.screen("cases").case.id == org.case_of(played.call_id)["id"]

        await ask_to_start(user)
        assert "the team's" not in user.words
        assert "tools run" not in user.words
        await user.press("escape", "right_square_bracket")
        await user.sees("[Past]", "✗ broke pricey")
    proxy.go_offline()
    async with open_app(org, **options, ready="offline") as user:
        await user.press("4", "r")
        await user.sees("✗ broke pricey", "as read", "c opens its case", "is never queued")


async def test_production_asks_and_one_that_never_starts_says_so(org, proxy, tmp_path, monkeypatch):
    org.hold(env="production")
    write_personas(org, ada=TALKS_ON)
    monkeypatch.setattr(simulate, "START_S", 0.5)
    accepted = {"call": "call_000000000000", "voice": False}
    proxy.answer(200, accepted, method="POST", path_part="/simulations")
    options = {"url": proxy.url, "agent": AGENT, "env": "production", "project": tmp_path}
    async with open_app(org, **options) as user:
        for answer in ("escape", "y"):
            assert not user.context.screen("simulations").runner.simulations
            await ask_to_start(user)
            await user.press("space", "enter")
            await user.sees("1 simulated call in PRODUCTION?", "production's process", "for real")
            await user.press(answer)
        await user.sees("? did not finish", "Live: 1 ended", "never started")


async def test_a_nearly_full_inbox_is_asked_about_first(org, tmp_path):
    org.hold()
    write_personas(org, pricey=f'I ask "{lines.GROUNDED}"')
    org.case()
    org.copy_cases(48, "pending")
    async with open_app(org, agent=AGENT, project=tmp_path) as user:
        await ask_to_start(user)
        await user.press("space", "enter")
        await user.sees("The inbox is nearly full", "49 cases waiting", "keep their cases")
        await user.press("y")
        await user.sees("✗ broke", "Its case was removed")
    assert len(org.cases()) == 49


async def test_a_key_that_may_not_listen_is_told_first(org, tmp_path):
    org.hold()
    write_personas(org, ada=TALKS_ON)
    async with open_app(org, key=org.qa, agent=AGENT, project=tmp_path) as user:
        await ask_to_start(user)
        await user.press("space", "tab", "j", "space", "enter")
        await user.sees("You will not hear it", "may not listen to a live call")
        await user.press("escape")
        assert not (runner_of(user).simulations or user.context.tasks)


async def test_the_sound_goes_with_the_selection_once_a_room_is_open(org, monkeypatch):
    """No room is joined here: the calls' entries are written by hand."""
    monkeypatch.setattr(Speaker, "_join", lambda *_: None)
    monkeypatch.setattr(simulate.Simulation, "run", lambda simulation, _: simulation._left.wait())
    async with open_app(org, agent=AGENT, size=(160, 48)) as user:
        await user.press("4")
        sound, calls = runner_of(user).speaker, []
        for name, is_spoken in {"ada": True, "bea": True, "cy": False}.items():
            calls.append(simulate.Simulation(user.context.session, AGENT, name, voice=is_spoken))
            calls[-1].live = LiveCall(name, "sandbox")
        user.app.screen.started.start(calls, AgentProcess("app", "team", "the team's process"))
        user.app.screen.show_tab(LIVE)
        await user.sees("▸ ada", "m mute", "caller", "100%")
        assert sound.call_id is None
        for simulation in calls[:2]:
            simulation.live.add({"seq": 1, "type": "room.opened", "data": {}})
        await user.until(lambda: sound.call_id == "ada")
        for keys, heard in {"j": "bea", "j 1": None, "4 tab": "ada", "tab 1": "bea"}.items():
            await user.press(*keys.split())
            assert sound.call_id == heard
        await user.press("4", "minus", "m")
        assert (sound.percent, sound.is_muted) == (90, True)
        calls[1].live.add({"seq": 2, "type": "call.ended", "data": {}})
        await user.until(lambda: sound.call_id is None)
