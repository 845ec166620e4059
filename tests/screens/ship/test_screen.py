"""The Ship screen on the real gateway. The verdicts themselves are tested with the verb."""

from types import SimpleNamespace

from pinecall_tui.actions.ship.end import why_not_promote
from pinecall_tui.models.ship.rollout import Phase
from tests.support import lines
from tests.support.callers import AGENT, Corners
from tests.support.pilot import open_app

CURE = lines.CURES["grounded"]


async def test_a_canary_is_started_widened_and_stopped_past_a_colleagues_save(org):
    corners = Corners(org)
    corners.save("yours", knowledge=CURE)
    async with open_app(org, agent=AGENT, size=(80, 24)) as user:
        await user.press("9")
        await user.sees("cleaning")
        await user.press("S")
        await user.sees("Start a canary of front-desk")
        await user.press("enter")
        await user.sees("Give this to 10% of the real callers", "There is no proof")
        await user.press("enter")
        assert corners.canary("production") is None
        await user.press("y")
        await user.sees("10% of calls get v2", "switch auto on")
        await user.press("%", *"50", "enter", "y")
        await user.sees("50% of calls get v2")
        assert corners.canary("production")["share"] == 50

        corners.save("production", max_duration_s=300)
        await user.press("W", "y")
        await user.sees("Dana saved v4 during the canary", "choose whether that save is kept")
        await user.press("f", "K", "y")
        await user.sees("v2 was stopped, and no call gets it")
    config = corners.newest("production")["config"]
    assert config["max_duration_s"] == 300 and config.get("knowledge") != CURE
    assert corners.canary("production") is None


async def test_a_key_with_no_production_access_is_told_so(shared_org):
    async with open_app(shared_org, key=shared_org.developer) as user:
        await user.press("2")
        await user.sees("diagnose", "grounded")
        await user.press("S")
        await user.sees("You have no production access")
        await user.press("s")
        assert "Start a canary" not in user.words and "PRODUCTION" not in user.words


def test_a_refusal_names_a_key_in_the_app_and_a_command_elsewhere():
    stopping = SimpleNamespace(state=Phase.STOPPING, agent=AGENT)
    assert why_not_promote(stopping, in_app=True).endswith("If that lasts, press x.")
    assert "run `pinecall-tui ship stop" in why_not_promote(stopping)
