"""`context.open`, the two environments in view, and the bell."""

import asyncio

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.models import targets
from pinecall_tui.store import alerts
from pinecall_tui.store.monitors import cached_monitors
from tests.support import lines
from tests.support.pilot import open_app

RULE = {"metric": "calls", "above": True, "threshold": 0}


async def test_each_target_opens_and_escape_walks_back_to_where_the_user_was(org):
    older, newer = org.case(), org.case()
    async with open_app(org, size=(80, 24)) as user:
        context, cases = user.context, user.context.screen("cases")
        await user.sees("Waiting 2")
        await user.press("j")
        assert cases.case.id == older["id"]

        context.open(targets.JudgeTarget("grounded", "front-desk"))
        await user.sees("grounded · ", "PRODUCTION", "esc back to Cases")
        assert context.screen("judges").judge.name == "grounded"
        context.open(targets.CallsTarget("channel:web", "sandbox"))
        await user.sees("[5 Calls]", "channel:web", "front-desk · sandbox")
        context.open(targets.CallTarget(newer["source_call"], "production"))
        await user.sees(lines.GROUNDED, "PRODUCTION")
        context.open(targets.GroupTarget(org.groups()[0]["id"]))
        await user.sees("[2 Groups]", "grounded · front-desk", "esc back to Call ")
        context.open(targets.CaseTarget(newer["id"]))
        await user.sees("[1 Cases]", "both environments")
        assert cases.case.id == newer["id"]

        for shown in ("[2 Groups]", newer["source_call"], "channel:web", "[6 Judges]"):
            await user.press("escape")
            await user.sees(shown)
        await user.press("escape")
        await user.sees("[1 Cases]", "all agents · both environments")
        assert cases.case.id == older["id"]
        await user.press("5")
        await user.sees("PRODUCTION", "All 2")
        assert "channel:web" not in user.words
        with pytest.raises(Problem, match="That case is not here"):
            context.open(targets.CaseTarget("case_gone"))
        assert user.app.current_mode == "calls"


async def test_a_run_or_a_version_of_production_leaves_the_work_in_the_sandbox(org):
    org.hold(env="production")
    api = org.api(env="production")
    golden = {"name": "hello", "turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}
    run = api("POST", "/v1/evals/run", {"agent": "front-desk", "goldens": [golden]})["id"]
    for note in ("second", "third"):
        api("PUT", "/v1/agents/front-desk/settings", {"config": {"knowledge": note}, "note": note})
    async with open_app(org) as user:
        user.context.open(targets.RunTarget(run, "production"))
        await user.sees(run, "PRODUCTION")
        await user.press("r")
        await user.sees("To play there, choose it with @ first")
        await user.press("3")
        await user.sees("all agents · sandbox", "No run yet")

        user.context.open(targets.VersionTarget("front-desk", "production", 1))
        await user.sees("PRODUCTION", "second")
        assert user.context.screen("settings").version.note == "first settings"
        await user.press("escape")
        await user.sees("[3 Goldens]")
        await user.press("9")
        await user.sees("all agents · sandbox")
        assert user.context.screen("settings").corner.name == "yours"


async def test_a_key_without_production_watches_the_sandbox_and_is_told_why(org):
    async with open_app(org, key=org.developer) as user:
        await user.press("7")
        await user.sees("Monitors in sandbox", "all agents · sandbox")
        with pytest.raises(Problem, match="You have no production access"):
            user.context.open(targets.CallsTarget("", "production"))


async def test_the_next_launch_has_the_agent_and_the_watched_environment_only(org):
    org.case()
    async with open_app(org) as user:
        await user.sees("Waiting 1")
        await user.press("7", "@", "g", "enter")
        await user.sees("Monitors in sandbox")
        await user.press("3", "@", "G", "enter")
        await user.sees("PRODUCTION", "front-desk")
    async with open_app(org) as user:
        await user.press("7")
        await user.sees("Monitors in sandbox")
        await user.press("3")
        await user.sees("[3 Goldens]", "front-desk · sandbox")


async def test_the_bell_leads_to_the_monitor_that_rang_and_clears_no_other(org):
    async with open_app(org) as user:
        store = user.context.store
        await user.until(
            lambda: all(store.fetched_at("monitors", env) for env in ("sandbox", "production"))
        )
        org.api()("POST", "/v1/monitors", {**RULE, "name": "quiet", "threshold": 99})
        for env in ("sandbox", "production"):
            org.api(env=env)("POST", "/v1/monitors", {**RULE, "name": f"busy {env}"})
            await asyncio.to_thread(org.chat, "Hello", env=env)
        await user.sees("🔔 2")
        await user.press("7")
        await user.sees("Monitors in production", "🔔 1")
        assert alerts.unseen_monitors(store) == [cached_monitors(store, "sandbox")[1].id]

        await user.press("!")
        await user.sees("Monitors in sandbox", "busy sandbox fired in sandbox")
        assert user.context.screen("monitors").monitor.rule.name == "busy sandbox"
        assert "🔔" not in user.words
        await user.press("escape")
        await user.sees("Monitors in production")


async def test_a_case_leads_to_its_group_and_from_there_to_its_judge(org):
    org.case()
    async with open_app(org) as user:
        await user.sees("Waiting 1")
        await user.press("ctrl+o")
        await user.sees("Its group", "The judge grounded", "Its call, in production", "ran on, v1")
        await user.press("enter")
        await user.sees("[2 Groups]", "grounded · front-desk")
        await user.press("ctrl+o", "enter")
        await user.sees("[6 Judges]", "grounded · ")
        assert user.context.screen("judges").judge.name == "grounded"
        await user.press("escape", "escape")
        await user.sees("[1 Cases]", "all agents")
