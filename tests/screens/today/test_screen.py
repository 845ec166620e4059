"""Today, and its line above Cases."""

import asyncio

from pinecall_tui.screens.calls.call_screen import CallScreen
from pinecall_tui.screens.today.screen import TodayScreen
from tests.support import lines
from tests.support.made_days import make_grounded_fall
from tests.support.pilot import open_app
from tests.support.waiting import until

SETTINGS = "/v1/agents/front-desk/settings"


async def test_a_fall_shows_with_no_key_and_a_broken_call_is_three_keys_away(org, proxy):
    broken = make_grounded_fall(org)
    async with open_app(org, url=proxy.url, size=(80, 24)) as user:
        await user.sees("Production: grounded ▼86", "0 opens")
        await user.press("0")
        await user.sees("100% → 14%", "with v1", "CALLS HELD LATENCY SPEND")
        await user.press("enter")
        await user.sees("judge:grounded", "✗ broke")
        await user.press("enter")
        await user.until(lambda: getattr(user.app.focused, "call", None))
        assert user.app.focused.call.id in broken

    proxy.go_offline()
    async with open_app(org, url=proxy.url, size=(160, 48), ready="○ offline") as user:
        await user.sees("Production: grounded ▼86")
        await user.press("0")
        await user.sees("offline: as read just now", "v1 went live", "·▲", "Every judge of")
        await user.press("j")
        await user.sees("free_slots failed 1 of 1 run", "the agenda has no Sunday")
        await user.press("enter")
        assert isinstance(user.app.screen, CallScreen)
        await user.press("escape", "j")
        await user.sees("1 group to diagnose", "Next step: diagnose")
        await user.press("enter")
        await user.sees("[2 Groups]")
        await user.press("escape")
        await user.sees("[0 Today]", "Next step: diagnose")


async def test_a_canary_a_fault_that_came_back_a_monitor_and_the_nightly_each_open(org):
    old, production = org.case(), org.api(env="production")
    org.decide(old, "approved")
    rule = {"name": "busy", "metric": "calls", "above": True, "threshold": 0}
    production("POST", "/v1/monitors", rule)
    useless = {"config": {"knowledge": "Hi."}, "team": True, "note": f"case {old['group']}"}
    production("PUT", SETTINGS, useless)
    org.case(lines.SPANISH)
    production(
        "PUT", SETTINGS, {"config": {"knowledge": "Hi.", "max_duration_s": 300}, "team": True}
    )
    production("PUT", f"{SETTINGS}/canary", {"version": 3, "share": 10, "team": True})
    org.hold()
    org.api()("POST", "/v1/evals/run", {"agent": "front-desk", "dataset": True})
    until(lambda: org.api()("GET", "/v1/evals/runs")["runs"][0]["status"] == "done")

    async with open_app(org, size=(160, 48)) as user:
        await user.sees("grounded came back", "nightly 0/1 held", "canary v3 has 10% of calls")
        await user.press("0")
        for row, opened in {
            "✗ grounded came back: 1 case on the fix": "[2 Groups]",
            "→ Canary v3 has 10% of calls": "10% of calls get v3",
            '! Monitor "busy" fired today': "[7 Monitors]",
            "! Nightly: 0/1 held": "[3 Goldens]",
        }.items():
            await user.until(lambda row=row: row in user.cursor_row)
            await user.press("enter")
            await user.sees_no("WHAT HAPPENED")
            await user.sees(opened)
            await user.press("escape", "j")


async def test_a_call_reaches_the_line_while_the_app_is_open(org, monkeypatch):
    monkeypatch.setattr("pinecall_tui.actions.today.refresh.BUSY_S", 0)
    monkeypatch.setattr("pinecall_tui.screens.today.banner._STEP_S", 0.1)
    await asyncio.to_thread(org.chat, *lines.HOLDS)
    async with open_app(org) as user:
        await user.sees("Production: quiet")
        await asyncio.to_thread(org.chat, lines.TOOL_FAILS)
        await user.sees("Production: free_slots failed")


async def test_a_key_without_production_is_told_what_it_cannot_see(shared_org):
    async with open_app(shared_org, key=shared_org.qa, size=(80, 24)) as user:
        await user.sees("no production access")
        await user.press("0")
        await user.sees("Production left 6 cases", "· This key cannot see production's calls")
        await user.press("enter")
        await user.sees("[1 Cases]", "env:production")


async def test_its_first_opening_reads_once_more_only_if_the_store_changed(shared_org, monkeypatch):
    read_at = []
    monkeypatch.setattr(
        TodayScreen, "reload", lambda screen: read_at.append(screen.context.reloads)
    )
    async with open_app(shared_org) as user:
        await user.press("0")
        await user.sees("[0 Today]")
        assert read_at and len(read_at) == len(set(read_at))
