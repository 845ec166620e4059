"""The three corners, and every way to change one, by keys."""

import contextlib

from pinecall_tui.actions.settings.edit import team_differs
from pinecall_tui.actions.settings.knowledge_draft import Draft
from tests.cli.agent.test_agent import SETTINGS, colleague_saves, config_of
from tests.support import lines
from tests.support.callers import Corners
from tests.support.pilot import open_app


async def go_to_knob(user, name):
    await user.until(lambda: user.app.screen.table.rows)
    await user.press("g", *"j" * user.app.screen.table.rows.index(name))


async def test_edit_compare_go_back_and_push(org, ageless, snapshot):
    org.api()("PUT", SETTINGS, {"config": {"greeting": {"say": "Hola"}}, "note": "warmer"})
    async with open_app(org, size=(80, 24), agent="front-desk") as user:
        assert "differ from yours in greeting" in team_differs(user.context.session, "front-desk")
        await user.press("9")
        await go_to_knob(user, "greeting")
        await user.sees("warmer", "tts default", "From team and production to yours")
        assert "\n".join(user.still().splitlines()[2:]) == snapshot

        await user.press("e", "!")
        org.api()("PUT", SETTINGS, {"config": {"greeting": {"say": "Elsewhere"}, "record": False}})
        await user.press("ctrl+s")
        await user.sees("has moved since v1", "+ Elsewhere", "Hola!")
        await user.press("ctrl+s")
        await user.sees("Saved as v3 of your corner")
        assert config_of(org, "yours") == {"greeting": {"say": "Hola!"}, "record": False}

        await user.press("v", "G", "space", "l")
        await user.sees("yours v1 → team v1", "- Hola")
        await user.press("h", "G", "b")
        await user.sees("Go back to v1?", "- Hola!")
        await user.press("enter")
        await user.sees("Saved as v4")

        await user.press("P")
        await user.sees("CI and your colleagues", "+ Hola")
        await user.press("enter")
        await user.sees("Saved as v2 of the team's corner")
        assert team_differs(user.context.session, "front-desk") is None
        await user.press("R")
        await user.sees("Real callers")
        await user.press("enter")
        await user.sees("Real callers")
        await user.press("y")
        await user.sees("Saved as v2 of production")
    assert config_of(org, "production") == config_of(org, "team")
    assert {"language", "memory", "greeting"} <= config_of(org, "team").keys()


async def test_a_draft_written_offline_is_offered_and_meets_a_colleagues(org, proxy, monkeypatch):
    monkeypatch.setattr(Draft, "edit", lambda draft: draft.path.write_text("Mine.\n"))
    async with open_app(org, url=proxy.url, agent="front-desk") as user:
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)
        await user.press("9", "l")
        await go_to_knob(user, "knowledge")
        proxy.go_offline()
        await user.sees("as read just now")
        await user.press("e", "enter")
        await user.sees("was not saved", "Your draft is kept in")
        colleague_saves(org, knowledge="Dana's.")
        proxy.go_online()
        await user.press("escape")
        await user.sees("Dana's.")
        await user.press("e")
        await user.sees("unsaved draft", "+ Mine.")
        await user.press("enter")
        await user.sees("saved since?", "- Dana's.")
        await user.press("enter")
        await user.sees("Saved as v3 of the team's corner")
        assert config_of(org, "team")["knowledge"] == "Mine."
        await user.press("x", "enter")
        await user.sees("Saved as v4")
    assert "knowledge" not in config_of(org, "team")


async def test_a_missing_fact_is_added_from_its_group(org):
    org.case(lines.DISCLOSED)
    org.hold(agent="billing")
    colleague_saves(org, knowledge="Old.")
    async with open_app(org) as user:
        await user.press("2")
        await user.sees("not diagnosed")
        await user.press("i")
        await user.sees("lacks a fact")
        await user.press("s")
        await user.sees("Words to add")
        await user.press("!", "ctrl+s")
        await user.sees("Saved as v1 of your corner")
        assert config_of(org, "yours") == {"knowledge": "Old.\nYou are automated; say so.!"}
        await user.press("9")
        await user.sees("front-desk KNOB SET BY [YOURS V1]", "A agent")
        await user.press("A", "g", "enter")
        await user.sees("billing KNOB SET BY [YOURS]")


async def test_a_list_is_edited_by_line_and_an_untouched_item_stays_exact(org):
    remember = ["their name; their pet", "two\nlines"]
    org.api()("PUT", SETTINGS, {"config": {"memory": {"remember": remember}}})
    async with open_app(org, size=(80, 24), agent="front-desk") as user:
        await user.press("9")
        await go_to_knob(user, "memory")
        await user.press("e", "enter")
        user.paste("allergies\rthe usual day\r")
        await user.press("ctrl+s")
        await user.sees("Saved as v2")
    saved = config_of(org, "yours")["memory"]["remember"]
    assert saved == [*remember, "allergies", "the usual day"]


async def test_the_model_in_use_is_named_and_another_is_picked_or_typed(org):
    async with open_app(org, agent="front-desk") as user:
        await user.press("9")
        await user.sees("llm default openai/gpt-4.1 openai/gpt-4.1", "language team ↳ en")
        assert "temperature" not in user.words
        await user.press("e", "left", "enter")
        await user.sees("Saved as v1", "llm yours openai/desk-careful openai/gpt-4.1")
        await user.press("e", "down")
        user.paste("openai/gpt-4.1")
        await user.press("enter")
        await user.sees("Saved as v2", "llm yours openai/gpt-4.1", "yours v1 openai/desk-careful")
        await user.press("n", "j", "enter", "1", "enter")
        await user.sees("Saved as v3", "temperature yours 1")
    assert config_of(org, "yours") == {"llm": "openai/gpt-4.1", "temperature": 1}


async def test_a_role_without_settings_is_told_why(org):
    async with open_app(org, key=org.qa) as user:
        await user.press("9")
        await user.sees("cannot be read", "lacks the pipeline or words permission")


async def test_a_canary_is_shown_and_stops_an_edit(org):
    corners = Corners(org)
    corners.save("production", knowledge="Old.")
    corners.start_canary("production", corners.save("production", knowledge="New."), 5)
    async with open_app(org, size=(80, 24), agent="front-desk") as user:
        await user.press("9", "l", "l")
        await go_to_knob(user, "knowledge")
        await user.sees("PRODUCTION V2 ◐]", "◐ Old.", "5% canary", "+ New.", "95% get v2")
        await user.press("e")
        await user.sees("nothing can be written", "ship stop")
        corners.end_canary("production")
        await user.sees("[PRODUCTION V3]")


async def test_an_editor_that_returns_at_once_is_waited_for(org, monkeypatch):
    drafts = []
    monkeypatch.setattr(Draft, "edit", lambda draft: drafts.append(draft.path))
    async with open_app(org, agent="front-desk") as user:
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)
        await user.press("9")
        await go_to_knob(user, "knowledge")
        await user.press("e")
        await user.sees("The editor has returned", "--wait")
        drafts[0].write_text("Late.")
        await user.press("enter")
        await user.sees("Save the knowledge?", "+ Late.")
