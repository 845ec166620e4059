"""What every screen shares: its looks, the scope, help, the palette and rebound keys."""

import pytest

from tests.support import lines
from tests.support.pilot import open_app


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
async def test_the_main_screens_look_as_they_did(shared_org, ageless, snapshot, size):
    async with open_app(shared_org, size=size) as user:
        await user.press("j")
        await user.sees("▶ tool book_visit", "Nightly 1")
        assert user.still() == snapshot(name="cases")
        await user.press("2")
        await user.sees("Approve all", "not diagnosed")
        assert user.still() == snapshot(name="groups")


async def test_scope_help_palette_and_a_window_too_small(shared_org):
    async with open_app(shared_org, is_demo=True) as user:
        await user.sees("scripted model", "front-desk 7/50 · billing 1/50")
        await user.press("@", "G", "k", "enter")
        await user.sees("PRODUCTION · ", "Waiting 1/50", lines.BILLING_GROUNDED)

        await user.press("question_mark")
        await user.sees("Approve: play it every night", "There is nothing to undo")
        await user.press("escape", "ctrl+p")
        await user.type("go to groups")
        await user.sees("Go to Groups · 2")
        await user.press("enter")
        await user.sees("[2 Groups]", "Waiting 1")

        await user.pilot.resize_terminal(59, 16)
        await user.sees("Too small")
        await user.press("a")
        await user.pilot.resize_terminal(60, 16)
        await user.sees("[2 Groups]", "? help")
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
