"""The editor, by its keys."""

import contextlib
import json

from pinecall_tui.models.goldens.sources import GoldenFile, NewGolden
from pinecall_tui.screens.editor import own_editor
from pinecall_tui.screens.editor.start import open_editor
from tests.support import lines
from tests.support.pilot import open_app

GOLDENS = "agents/front-desk/test/goldens"


async def go_to(user, words):
    await user.press("g")
    for _ in range(30):
        if words in user.cursor_row:
            return
        await user.press("j")
    raise AssertionError(user.screen)


async def test_a_new_golden_is_played_given_checks_saved_and_goes_red_with_the_agent(org, project):
    async with open_app(org) as user:
        open_editor(user.context, NewGolden("front-desk"))
        await user.sees("New golden of front-desk")
        for said in lines.HOLDS[:2]:
            await user.press("n")
            user.paste(said)
            await user.sees(said)
            await user.press("enter")
        await user.press("s")
        await user.sees("Save it with no check?")
        await user.press("escape", "r")
        await user.sees('[ ] call free_slots(day="thursday")', seconds=60)
        await user.press("asterisk", "s", "enter")
        await user.sees("Saved in")
        await user.press("r")
        await user.sees("The last play", "✓ held")
        code = project / "agents/front-desk/agent.py"
        code.write_text(code.read_text().replace("Be brief,", lines.TEMPTING_FIX))
        await user.press("r")
        await user.sees("✗ broke", seconds=60)
        await go_to(user, "call free_slots")
        await user.press("x")
        await user.sees("Weaken a red check?")
        await user.press("enter", "escape", "e")
        await user.sees("The arguments of free_slots")
        await user.press("backspace", "enter")
        await user.sees("Weaken a red check?")
        await user.press("W")
        await user.sees('[x] call free_slots(day="thursda")')
        await user.press("u")
        await user.sees('[x] call free_slots(day="thursday")')
    saved = json.loads((project / GOLDENS / "anything-on-thursday.json").read_text())
    assert saved["turns"][1] == {"say": "Yes, please.", "then": [{"tool": "book_visit"}]}


async def test_a_case_from_a_call_is_copied_and_retired_and_its_draft_outlives_the_app(org):
    case = org.case(lines.GROUNDED)
    org.hold()
    async with open_app(org) as user:
        await user.sees("45 euros")
        await user.press("e")
        await user.sees("Case of front-desk", "✗ broke", "[ ] never call book_visit")
        await user.press("a", "j", "j", "j", "enter")
        await user.sees("Which reply has the phrase?")
        await user.press("enter", "enter")
        await user.sees("[x] never say “A cleaning costs")
    async with open_app(org) as user:
        await user.sees("45 euros")
        await user.press("e")
        await user.sees("the draft that you left", "[x] never say")
        await user.press("s")
        await user.sees("cannot edit a case that came from a call", "original is dismissed")
        await user.press("enter")
        await user.sees(f"Saved as the case {case['name']}-edited")
    (copy,), (original,) = org.cases("approved"), org.cases("dismissed")
    assert copy["golden"]["expect"] == {"grounded": True, "not": ["A cleaning costs 45 euros"]}
    assert original["id"] == case["id"]


async def test_broken_json_is_kept_and_a_file_changed_meanwhile_is_not_replaced(
    org, tmp_path, monkeypatch
):
    (folder := tmp_path / GOLDENS).mkdir(parents=True)
    text = '{"turns": [{"say": "Hi"}], "expect": {"says": ["day"]}}'
    (path := folder / "hi.json").write_text(text)
    edits = [('"Hi"', '"Hello"]'), ('"Hello"]', '"Hello"')]
    monkeypatch.setattr(
        own_editor,
        "edit_file",
        lambda file: file.write_text(file.read_text().replace(*edits.pop(0))),
    )
    async with open_app(org, project=tmp_path) as user:
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)
        open_editor(user.context, GoldenFile("front-desk", path, "hi"))
        await user.sees("[x] say “day”")
        await user.press("E")
        await user.sees("not valid JSON")
        await user.press("escape", "E", "enter")
        await user.sees("“Hello”")
        await user.press("escape")
        path.write_text(theirs := text.replace("day", "week"))
        open_editor(user.context, GoldenFile("front-desk", path, "hi"))
        await user.sees("“Hello”")
        await user.press("s")
        await user.sees("It was not saved", "after you opened it")
        await user.press("enter", "enter")
        await user.sees("Saved in")
    assert path.read_text() == theirs
    assert json.loads((folder / "hi-mine.json").read_text())["turns"] == [{"say": "Hello"}]
    assert not list(tmp_path.glob(".pinecall/drafts/*.json"))
