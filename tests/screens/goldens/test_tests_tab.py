"""The Tests tab, with the real gateway."""

import contextlib
import json

from pinecall_tui.screens.goldens import tests_tab
from tests.support import lines
from tests.support.pilot import open_app

TO_TESTS = ("3", "left_square_bracket")
PRICE = {"turns": [{"say": lines.GROUNDED}], "expect": {"grounded": True}}


async def test_a_test_is_listed_played_and_opened_beside_a_file_that_is_wrong(
    org, tmp_path, monkeypatch
):
    folder = tmp_path / "agents/front-desk/test/goldens"
    folder.mkdir(parents=True)
    (folder / "a-price.json").write_text(json.dumps(PRICE))
    (folder / "idle.json").write_text(json.dumps({"turns": [{"say": "Hello"}]}))
    (folder / "wrong.json").write_text(json.dumps(PRICE | {"expects": {}}))
    org.hold(org.admin)
    async with open_app(org, agent="front-desk", size=(80, 24), project=tmp_path) as user:
        await user.press(*TO_TESTS)
        await user.sees("[Tests]", "idle file checks nothing", "wrong file cannot be read")
        await user.sees("No test covers the tools", "book_visit")
        await user.press("r")
        await user.sees("Who will answer")
        await user.press("enter")
        await user.sees("front-desk: ✗ 0/1 held", "a-price file ✗")
        await user.press("enter")
        await user.sees("[Scores]", "✗ broken")
        await user.press("escape", "G")
        await user.sees("goldens/wrong.json: expects is not a field")
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)
        monkeypatch.setattr(tests_tab, "edit_file", lambda file: file.write_text(json.dumps(PRICE)))
        await user.press("e")
        await user.sees_no("cannot be read")
        user.burst("/", *"nothing", "enter")
        await user.sees_no("a-price")


async def test_a_spec_is_played_from_the_list_and_opens_in_its_own_tab(org, judge_server, tmp_path):
    import anthropic  # noqa: F401  (on a thread, the pilot's polling makes this many times slower)

    (folder := tmp_path / "specs").mkdir()
    workflow = 'workflow: |\n  1. Say "Good morning."\n  2. Verify the agent says "Which day"\n'
    for name in ("first", "second"):
        (folder / f"{name}.spec.yaml").write_text(f"agent: front-desk\n{workflow}")
    org.hold(org.admin)
    async with open_app(org, agent="front-desk", project=tmp_path) as user:
        await user.press(*TO_TESTS)
        await user.sees("second spec")
        await user.press("j", "r")
        await user.sees("Who will answer")
        await user.press("enter")
        await user.sees("second spec ✓")
        await user.press("enter")
        await user.sees("[Specs]", "▌second ✓ passed", "caller Good morning.")
