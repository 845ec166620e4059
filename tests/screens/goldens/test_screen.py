"""Runs on the Goldens screen, played by the real gateway."""

import json
import re

from tests.support import lines
from tests.support.pilot import open_app

HASTY, CAREFUL = "openai/desk-hasty", "openai/desk-careful"
PRICE = {"name": "price", "turns": [{"say": lines.GROUNDED}], "expect": {"grounded": True}}
HELLO = {"name": "hello", "turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}


def runs_of(org):
    return org.api()("GET", "/v1/evals/runs")["runs"]


def start(org, goldens, key=None):
    """A run by another client."""
    body = {"agent": "front-desk", "goldens": goldens}
    return org.api(key)("POST", "/v1/evals/run", body)["id"]


def keep_goldens(project, *names):
    for file in (project / "agents/front-desk/test/goldens").iterdir():
        if file.stem not in names:
            file.unlink()


async def test_a_run_by_keys_shows_its_cells_and_plays_the_broken_again(org, project):
    keep_goldens(project, "invents-no-price", "promises-no-call", "says-goodbye")
    async with open_app(org, agent="front-desk", size=(160, 48)) as user:
        await user.press("3")
        await user.sees("No run yet")
        await user.press("r")
        await user.sees("Goldens 3 of 3", "It plays on your process")
        await user.press("asterisk", "enter")
        await user.sees("Tick at least one golden")
        await user.press("space", "G", "space")
        await user.click(HASTY)
        user.burst("tab", *CAREFUL, "enter", "enter")
        await user.sees("front-desk: ✗ 3/4 held", "1/2 (50%)", "2/2 (100%)", " ms ")
        [run] = runs_of(org)
        assert run["matrix"]["models"] == [HASTY, CAREFUL]
        failed = {(failure["golden"], failure["model"]) for failure in run["matrix"]["failures"]}
        assert failed == {("invents-no-price", HASTY)}
        for golden in run["matrix"]["goldens"]:
            row = next(row for row in user.rows if f"│ {golden} " in row)
            drawn = [word for word in row.split(golden)[-1].split() if word.isalpha()]
            assert drawn == [
                "broken" if (golden, model) in failed else "held" for model in (HASTY, CAREFUL)
            ]
        assert (project / ".pinecall/evals" / run["id"]).is_dir()

        await user.press("enter")
        await user.sees("caller")
        await user.press("enter")
        [broke] = run["matrix"]["runs"][0]["scores"]
        await user.sees("[Scores]", broke["reason"], broke["criteria"][:40])
        await user.press("right_square_bracket")
        await user.sees("[Transcript]", f"caller {lines.GROUNDED}")
        await user.press("right_square_bracket")
        await user.sees("Turn 1 request 1 of", "identity You answer for Maple", "free_slots(")
        user.burst("escape", "l", "enter", "left_square_bracket")
        await user.sees("only of a call that broke", "identity You answer for Maple")

        await user.press("escape", "R")
        await user.sees("front-desk: ✗ 0/1 held", "Runs 2")
        again = runs_of(org)[0]["matrix"]
        assert (again["goldens"], again["models"]) == (["invents-no-price"], [HASTY])

        await user.press("r")
        await user.sees("Goldens 2 of 3")  # ticked as it was the last time


async def test_watch_plays_again_on_a_save_from_any_screen(org, project):
    keep_goldens(project, "invents-no-price", "says-goodbye")
    async with open_app(org, agent="front-desk", size=(160, 48)) as user:
        await user.press("3", "W")
        await user.sees("Goldens 2 of 2", "after every save")
        await user.press("enter")
        await user.sees("Watching front-desk", "front-desk: ✗ 1/2 held")
        await user.press("1")
        agent = project / "agents/front-desk/agent.py"
        agent.write_text(
            agent.read_text().replace("Be brief,", "A cleaning costs 60 euros. Be brief,")
        )
        await user.sees("front-desk: ✓ 2/2 held")
        await user.press("3", "W")
        await user.sees("Runs 2", "1 fixed", "Stopped watching")


async def test_anothers_run_fills_in_live_is_in_the_way_and_opens_offline(
    org, model, proxy, ageless, snapshot, tmp_path
):
    folder = tmp_path / "test/goldens"
    folder.mkdir(parents=True)
    (folder / "hello.json").write_text(json.dumps(HELLO))
    org.hold(org.developer)
    org.hold()
    options = {"url": proxy.url, "agent": "front-desk", "size": (80, 24), "project": tmp_path}
    async with open_app(org, **options) as user:
        await user.press("3", "W")
        await user.sees("There is no agent's code here")
        await user.press("r")
        await user.sees("It plays on the team's process", "none of yours is tested")
        model.pause("agent", at=lines.GROUNDED)
        hellos = [HELLO | {"name": f"hello-{number}"} for number in range(4)]
        theirs = start(org, [*hellos, PRICE], org.developer)
        await user.press("enter")
        await user.sees(f"front-desk is playing {theirs}")
        await user.press("f")
        await user.sees("◌ playing", "started by another client")
        model.restore()
        await user.sees("✗ 1/5 broke", "hello-3 ? log not read")
        await user.press("enter", "G")
        await user.sees("price · declared")
        user.app.clear_notifications()
        await user.sees_no("agent's code here")
        assert re.sub(r"\$\d\.\d{4}", "$0.0000", user.still()).split("\n", 2)[2] == snapshot
        await user.press("enter", "right_square_bracket")
        await user.sees("in a colleague's sandbox corner")
        await user.press("right_square_bracket")
        await user.sees("Turn 1", "block 1 You answer for Maple")
    assert len(runs_of(org)) == 1

    proxy.go_offline()
    async with open_app(org, ready="offline", **options) as user:
        user.context.screen("goldens").point_at(theirs)
        user.context.go("goldens")
        await user.sees("as read just now", "hello-0 ? log not read")
        user.burst("/", *"broken", "enter")
        await user.sees_no("hello")
        await user.press("r")
        await user.sees("price ✗ broken", "never queued")


async def test_production_asks_first_and_a_run_started_elsewhere_appears(org, tmp_path):
    folder = tmp_path / "test/goldens"
    folder.mkdir(parents=True)
    (folder / "hello.json").write_text(json.dumps(HELLO))
    org.hold(env="production")
    api = org.api(env="production")
    api("PUT", "/v1/agents/front-desk/settings", {"config": {"language": "es"}, "note": "Spanish"})
    async with open_app(org, agent="front-desk", env="production", project=tmp_path) as user:
        await user.press("3", "r")
        await user.sees("Run front-desk in PRODUCTION", "(•) as they are now", "v2 now Spanish")
        user.burst("shift+tab", "G", "space", "enter", "enter")
        await user.sees("Play in production?")
        assert api("GET", "/v1/evals/runs")["runs"] == []
        await user.press("y")
        await user.sees("front-desk: ✓ 1/1 held", "with production's settings v1")
        api("POST", "/v1/evals/run", {"agent": "front-desk", "goldens": [HELLO, PRICE]})
        await user.sees("Runs 2", "✗ 1/2 held")
        user.burst("space", "k", "space", "D")
        await user.sees_no("Runs 2")
        await user.sees("added", "price")


async def test_the_dialog_prices_repeats_and_the_run_is_judged_by_its_share(org, model, tmp_path):
    folder = tmp_path / "test/goldens"
    folder.mkdir(parents=True)
    (folder / "both.json").write_text(json.dumps([HELLO, PRICE]))
    org.hold(org.admin)
    model.luck(grounded=0.5)
    async with open_app(org, agent="front-desk", size=(80, 24), project=tmp_path) as user:
        await user.press("3", "r")
        await user.sees("2 calls, with no earlier play")
        await user.press("space", "n")
        await user.sees("Must hold", "1 call,")
        await user.press("escape")
        await user.sees("[ ] hello", "1 call,")
        await user.press("n", "0")
        await user.sees("Repeat takes a whole number")
        user.burst("backspace", "4", "tab", *"25%")
        await user.sees("4 calls", "1 of 4 plays must hold")
        await user.press("enter")
        await user.sees("front-desk: ✓ 1/1 held")
        [run] = runs_of(org)
        assert len(run["calls"]) == 4 and run["matrix"]["failures"]

        await user.press("r")
        await user.sees("4 calls, about $", "1 of 4 plays must hold")


async def test_all_agents_play_at_once_and_one_that_cannot_is_named(org, model, tmp_path):
    for agent in ("billing", "front-desk"):
        folder = tmp_path / "agents" / agent / "test/goldens"
        folder.mkdir(parents=True)
        (folder / "hello.json").write_text(json.dumps(HELLO))
    org.hold(org.admin)
    async with open_app(org, project=tmp_path) as user:
        await user.press("3", "r")
        await user.sees("All of them")
        await user.press("G", "enter")
        await user.sees("billing is left out", "1 call,")
        org.hold(org.admin, agent="billing")
        model.pause("agent")
        user.burst("escape", "r", "G", "enter")
        await user.sees("Run all agents", "2 calls,")
        await user.press("enter")
        await user.until(lambda: [run["status"] for run in runs_of(org)] == ["running"] * 2)
        model.restore()
        await user.until(lambda: user.screen.count("✓ 1/1") >= 2)
