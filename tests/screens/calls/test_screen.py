"""The Calls screen."""

import asyncio
import re

from websockets.asyncio.client import connect

from pinecall_tui.gateway import calls
from pinecall_tui.models.calls.call_lists import CallFilter
from pinecall_tui.store.calls import has_call
from pinecall_tui.sync import calls as call_lists
from tests.support import lines
from tests.support.pilot import open_app


async def test_a_call_is_read_on_enter_then_checked_judged_and_kept(org, ageless, snapshot):
    org.case(lines.GROUNDED)
    held_call = org.chat(*lines.HOLDS)
    config = {"prefetch_calls": False}
    async with open_app(org, env="production", size=(80, 24), config=config) as user:
        await user.press("5")
        await user.sees("All 2", "Broke 1", "Press enter to fetch the call", "grounded")
        await user.until(lambda: "v1" in user.cursor_row)
        still = "\n".join(user.still().splitlines()[2:])
        assert (
            re.sub(r"\d\d \w{3} \d\d:\d\d|\$\d\.\d{4}|\d:\d\d", lambda m: "#" * len(m[0]), still)
            == snapshot
        )
        assert not has_call(user.context.store, held_call)
        await user.press("enter")
        await user.sees(lines.HOLDS[0], "median first token")
        await user.press("escape", "c")
        await user.sees("Code checks", "not checked")
        await user.press("escape", "J")
        await user.sees("paid for again", "Last time: ")
        await user.press("enter")
        await user.sees("Judged again: ✓ held")
        await user.press("K")
        await user.sees("Keep this production call as a case?")
        await user.press("y")
        await user.sees("Kept in the nightly")
        await user.press("K")
        await user.sees("[Nightly 1]")


async def test_a_live_call_grows_and_the_cursor_stays_on_it(org):
    org.hold(env="production")
    address = f"{org.url.replace('http', 'ws')}/v1/chat?agent=front-desk"
    headers = {"Authorization": f"Bearer {org.admin}", "pinecall-env": "production"}
    async with open_app(org, env="production") as user:
        await user.press("5")
        await user.sees("No calls yet.")
        async with connect(address, additional_headers=headers, max_queue=None) as chat:
            await user.sees("Live 1")
            await chat.send('{"text": "Are you a robot?"}')
            await user.sees("caller Are you a robot?")
            await user.press("l")
            await user.sees("This call is written")
            await asyncio.to_thread(org.chat, "Hello.")
            await user.sees("All 2")
            assert "● live" in user.cursor_row
            await chat.send('{"hangup": true}')
            await user.sees("Live 0", "✗ disclosed")
        await user.press("slash", *"channel:phone")
        await user.sees("All 0", "Nothing here matches.")


async def test_a_filter_pauses_at_its_limit_and_m_finds_the_older_call(org, monkeypatch):
    monkeypatch.setattr(calls, "MOST_A_PAGE", 1)
    monkeypatch.setattr(call_lists, "PAGE", 1)
    monkeypatch.setattr(CallFilter, "most_scanned", 2)
    for said in (lines.PROMISES, lines.GROUNDED, "Hello."):
        org.chat(said)
    async with open_app(org, env="production") as user:
        await user.press("5", "slash")
        await user.type("verdcit:broken")
        await user.sees("verdcit: is not a filter.")
        await user.press("escape", "slash")
        user.paste("verdict:broken judge:promises")
        await user.press("enter")
        await user.sees("m searches older ones", "Nothing matches so far.")
        await user.press("m")
        await user.sees("[All 1]", lines.PROMISES)
        assert "promises" in user.cursor_row
