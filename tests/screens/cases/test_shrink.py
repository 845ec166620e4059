"""`S` on a case."""

from tests.support import lines
from tests.support.pilot import open_app


async def test_it_says_the_cost_can_be_left_running_and_shows_what_went(org, project, model):
    org.case("Hello there.", lines.GROUNDED)
    model.pause("agent")
    async with open_app(org) as user:
        await user.sees("Hello there.")
        await user.press("S")
        await user.sees("at most 60 calls of up to 2 turns")
        await user.press("enter")
        await user.sees("Playing the whole case", "0 of at most 60 plays", "Leave it running")
        await user.press("escape")
        model.restore()
        await user.sees("from 2 turns to 1. S on the case shows more.", seconds=60)
        await user.press("S")
        await user.sees("- 1 Hello there.", f"2 {lines.GROUNDED}", "Saved as")
        await user.press("escape", "3")
        await user.sees("▸ shrink grounded-hello")
    assert len(list(project.rglob("*-shrunk.json"))) == 1


async def test_x_stops_it(org, project, model):
    org.case("Hello there.", lines.GROUNDED)
    model.pause("agent")
    async with open_app(org) as user:
        await user.sees("Hello there.")
        await user.press("S", "enter")
        await user.sees("Playing the whole case")
        await user.press("x")
        await user.sees("was not shrunk. It was stopped")
    assert not list(project.rglob("*-shrunk.json"))
