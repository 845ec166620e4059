"""`r` on a case, and the agent process that the app starts for it."""

import asyncio
from unittest.mock import patch

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.store.replays import newest_replays
from tests.support import lines
from tests.support.pilot import open_app

SETTINGS = "/v1/agents/front-desk/settings"


def save_settings(org, knowledge, note):
    org.api()("PUT", SETTINGS, {"config": {"knowledge": knowledge}, "note": note})


async def test_the_output_screen_says_how_to_start_an_agent(shared_org, snapshot):
    async with open_app(shared_org) as user:
        await user.press("L")
        await user.sees("The app has started no agent yet")
        assert user.still().split("\n")[2:6] == snapshot


async def test_a_case_goes_from_red_to_green_on_the_projects_agent(org, project):
    org.case(lines.CONSENT)
    file = project / "agents/front-desk/agent.py"
    code = file.read_text()
    async with open_app(org, env="production") as user:
        await user.sees("repaired when it is played or pulled here", "fix in code: the docstring")
        await user.press("r")
        await user.sees("Replay: broken", "your process on this machine", "consent check was added")
        await user.sees("▶ front-desk ready", "✗ broken: consent-")
        assert "✗   consent" in user.cursor_row

        file.write_text(code + "\ndef (")
        await user.press("r")
        await user.sees("did not load: SyntaxError", "! front-desk on older code")
        await user.press("L")
        await user.sees("· starting front-desk", "r restart", '· tool.call book_visit {"slot"')
        assert "SyntaxError" in user.screen

        file.write_text(code.replace("It cannot be undone.", "Ask before booking."))
        await user.press("r")
        await user.sees("front-desk is ready.")
        await user.press("escape", "r")
        await user.sees("Replay: held", "✓ held: consent-")
        assert "✓   consent" in user.cursor_row
        await user.press("D")
        await user.sees_no("Nightly")
        [agent] = user.context.pool.agents.values()
    assert not agent.is_running
    assert len(org.api()("GET", "/v1/evals/runs")["runs"]) == 2


async def test_a_stored_replay_survives_a_failed_read_and_is_marked_out_of_date(org):
    org.case(lines.GROUNDED)
    save_settings(org, "A cleaning costs 60 euros.", "the price")
    org.hold(org.admin)
    async with open_app(org) as user:
        await user.press("r")
        await user.sees("runs in your process")
        await user.press("enter")
        await user.sees("v1 in use")
        await user.press("enter")
        await user.sees("Replay: held", "✓ held: grounded-")

    save_settings(org, "Open on Mondays.", "hours")
    failing = StoreProblem("The replays cannot be read.")
    with patch("pinecall_tui.store.replays.newest_replays", side_effect=failing) as read:
        async with open_app(org) as user:
            await user.sees(str(failing))
            read.side_effect = newest_replays
            user.app.clear_notifications()
            # Again and again, since a read that will fail may still be under way.
            await user.until(lambda: user.context.reload() or "Replay: held" in user.words)
            await user.sees("Replay: held", "The settings have changed since: yours are at v2.")
            assert "✓~  grounded" in user.cursor_row


async def test_outside_a_project_the_teams_process_is_named_and_waited_for(org, model):
    org.case(lines.GROUNDED)
    save_settings(org, "Open on Mondays.", "hours")
    async with open_app(org) as user:
        await user.press("r")
        await user.sees("No process is running front-desk in sandbox")

        team = org.hold()
        model.pause("agent")
        golden = {"name": "theirs", "turns": [{"say": "Hello"}]}
        await user.press("r")
        await user.sees("runs in the team's process", "no change of yours is tested")
        org.api()(
            "POST", "/v1/evals/run", {"agent": "front-desk", "goldens": [golden], "app": team}
        )
        await user.press("enter")
        await user.sees("Another run is going")
        model.restore()
        await user.press("enter")
        await user.sees("✗ broken: grounded-", "Replay: broken", "team's settings v1")


async def test_on_your_own_process_a_version_of_your_settings_is_picked(org):
    org.case(lines.GROUNDED)
    save_settings(org, "Open on Mondays.", "hours [only]")
    save_settings(org, "A cleaning costs 60 euros.", "the price")
    org.hold(org.admin)
    async with open_app(org, size=(160, 36)) as user:

        async def run_on(*keys):
            await user.press("r")
            await user.sees("runs in your process")
            assert "no change of yours" not in user.words
            await user.press("enter")
            await user.sees("v2 in use", "the price", "hours [only]")
            await user.press(*keys, "enter")
            await user.until(lambda: not user.context.tasks)

        await run_on("j")
        await user.sees("Replay: broken", "your settings v1", "older version: yours are at v2")
        await run_on()
        await user.sees("Replay: held", "your settings v2")
        assert "✓   grounded" in user.cursor_row


async def test_a_restart_waits_for_the_run_that_the_old_process_answers(
    org, project, model, monkeypatch
):
    org.case(lines.GROUNDED)
    model.pause("agent")
    file = project / "agents/front-desk/agent.py"
    async with open_app(org) as user:
        await user.press("r")
        await user.sees("Replay: playing")
        file.write_text(file.read_text() + "\n")
        agents = user.context.pool
        wait = agents.closed.wait  # the run goes on only once the restart waits for it
        monkeypatch.setattr(agents.closed, "wait", lambda *given: model.restore() or wait(*given))
        new = await asyncio.to_thread(agents.process_for, "front-desk")
        [run] = org.api()("GET", "/v1/evals/runs")["runs"]
        assert run["status"] == "done"
        [replay] = user.app.screen.replays.by_case.values()
        assert replay.run.setup.process.app != new.app
