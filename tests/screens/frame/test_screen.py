"""What every screen shares: its looks, the scope, help, the palette and rebound keys."""

from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from pinecall_tui.screens.frame.launch_options import LaunchOptions
from tests.support import lines
from tests.support.pilot import open_app, run_app
from tests.support.sessions import made_case, offline_session


@asynccontextmanager
async def open_offline():
    """One cached case, and no gateway."""
    with closing(offline_session(made_case(1))) as session:
        async with run_app(LaunchOptions(session)) as user:
            await user.sees("How much is it?")
            yield user


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
async def test_the_main_screens_look_as_they_did(shared_org, ageless, snapshot, size):
    async with open_app(shared_org, size=size) as user:
        await user.press("j")
        await user.sees("▶ tool book_visit", "Nightly 1", "Production:")
        # A row has the judge's reason until its call is cached.
        uncited = "select 1 from cases where status = 'pending' and cited is null"
        await user.until(lambda: not user.context.store.cache.rows(uncited))
        await user.until(lambda: user.context.reload() or "▶" in user.screen)
        await user.pilot.pause()
        assert user.still() == snapshot(name="cases")
        await user.press("2")
        await user.sees("Approve all", "not diagnosed")
        assert user.still() == snapshot(name="groups")


async def test_the_scope_switches_agent_and_environment(shared_org):
    async with open_app(shared_org, is_demo=True) as user:
        await user.sees("scripted model", "front-desk 7/50 · billing 1/50")
        await user.press("@", "G", "k", "enter")
        await user.sees("PRODUCTION · ", "Waiting 1/50", lines.BILLING_GROUNDED)


async def test_help_and_the_palette_list_the_keys_that_apply():
    async with open_offline() as user:
        await user.press("question_mark")
        await user.sees("Approve: play it every night", "There is nothing to undo")
        await user.press("escape", "ctrl+p")
        await user.type("go to groups")
        await user.sees("Go to Groups · 2")
        await user.press("enter")
        await user.sees("[2 Groups]")


async def test_a_window_that_is_too_small_takes_no_keys():
    async with open_offline() as user:
        await user.pilot.resize_terminal(59, 16)
        await user.sees("Too small")
        await user.press("a")
        await user.pilot.resize_terminal(60, 16)
        await user.sees("[1 Cases]", "? help")
        assert user.context.inbox.decisions == []


async def test_keys_are_rebound_by_id_and_the_footer_takes_a_click(org):
    org.case(lines.GROUNDED)
    keys = {"cases.approve": "A", "cases.aprove": "x"}
    async with open_app(org, config={"keys": keys, "theme": "pinecall-light"}) as user:
        await user.sees("A approve", "Did you mean cases.approve?")
        await user.press("a")
        assert user.context.inbox.decisions == []
        await user.click("A approve")
        await user.sees("1 approved")
    assert org.cases()[0]["status"] == "approved"


@pytest.fixture
def sofias_project():
    """The working folder, with an agent that the org has never seen."""
    Path("agents/sofia").mkdir(parents=True)
    Path("agents/sofia/agent.py").touch()


async def test_the_app_opens_on_the_projects_only_agent(shared_org, sofias_project):
    async with open_app(shared_org) as user:
        await user.sees("Nothing is waiting", "@ shows the other agents' cases")
        assert "· sofia ·" in user.rows[0]
        assert user.context.status.problem is None and not user.app._notifications
        await user.press("@", "g", "enter")
        await user.sees("all agents", lines.GROUNDED)


async def test_inside_a_project_the_app_still_opens_on_another_agents_case(sofias_project):
    with closing(offline_session(made_case(1))) as session:
        async with run_app(LaunchOptions(session, case="name-1")) as user:
            await user.sees("How much is it?", "all agents")


async def test_a_wide_window_has_the_help_in_two_columns():
    async with open_offline() as user:
        await user.press("question_mark")
        await user.pilot.resize_terminal(200, 55)
        await user.sees("Approve: play it every night", "Go to Settings", "prefetch_calls")
        await user.pilot.resize_terminal(80, 24)
        await user.sees_no("Go to Settings")
        await user.sees("Approve: play it every night")


async def test_an_empty_list_says_what_would_be_beside_it():
    with closing(offline_session()) as session:
        async with run_app(LaunchOptions(session)) as user:
            await user.sees("What a case is")
            for key, title in ("2", "What a group is"), ("3", "What a run is"):
                await user.press(key)
                await user.sees(title)
