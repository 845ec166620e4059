"""The app before it has an inbox."""

import re

from pinecall_tui.core.credentials import find_credentials
from pinecall_tui.screens.frame.launch_options import OPEN_THE_DEMO, LaunchOptions
from tests.support.pilot import open_app, run_app


async def test_with_no_key_it_offers_the_demo():
    async with run_app(LaunchOptions(None)) as user:
        await user.sees("No key was found", "l Sign in")
        await user.click("Try the demo")
    assert user.app.return_value == OPEN_THE_DEMO


async def test_signing_in_leads_to_the_inbox(org, monkeypatch):
    monkeypatch.setenv("PINECALL_URL", org.url)
    async with run_app(LaunchOptions(None)) as user:
        await user.press("l")
        await user.sees(org.url)
        await user.press("enter")
        code = await user.until(lambda: re.search(r"cli\?c=(\S+)", user.words))
        org.api()("POST", f"/v1/login/pairings/{code[1]}", {})
        await user.sees("Nothing is waiting", org.slug)
    assert find_credentials().url == org.url


async def test_a_refused_key_is_a_sentence_and_is_not_shown(gateway):
    key = "pc_live_" + "x" * 32
    async with open_app(gateway, key=key, ready="The gateway refused the key") as user:
        assert key not in user.words
