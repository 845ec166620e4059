"""The form, by keys, at 80x24 and with no gateway."""

import random
from contextlib import asynccontextmanager, closing

from pinecall_tui.core.errors import Problem
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.widgets.form import Blank, Form
from pinecall_tui.widgets.note_picker import NotePicker
from tests.support.pilot import run_app
from tests.support.sessions import made_case, offline_session

BLANKS = [
    Blank("name", "Name"),
    Blank("question", "Question", is_long=True),
    Blank("side", "Side", "a", options={"a": "above", "b": "below", "c": "beside"}),
]


@asynccontextmanager
async def in_app():
    with closing(offline_session(made_case(1, "Hello."))) as session:
        async with run_app(LaunchOptions(session), size=(80, 24)) as user:
            yield user


async def open_form(user, blanks=BLANKS, **options):
    saved = []
    await user.app.push_screen(Form("A form", blanks, saved.append, **options))
    return saved


def picker(then):
    asked = {"quotes": Quotes(), "lines": [], "verb": "Dismiss", "note_hint": "Why"}
    return NotePicker("Which?", [("a", [("a", "plain")])], then, **asked)


async def test_a_paste_is_whole_and_no_key_overtakes_it():
    async with in_app() as user:
        saved = await open_form(user)
        user.paste("one\r\ntwo\r\n")
        user.burst("tab")
        user.paste("👩‍⚕️\tfirst\rsecond\x1b")
        user.burst("enter", "\u3000", "x", "ctrl+s")
        await user.until(lambda: saved)
    assert saved == [{"name": "one two", "question": "👩‍⚕️\tfirst\nsecond␛\n\u3000x", "side": "a"}]


async def test_a_search_takes_every_line_of_a_paste():
    async with in_app() as user:
        await user.press("/")
        user.paste("how much\ris it")
        await user.until(lambda: user.app.screen.search_text == "how much is it")


async def test_a_value_with_line_breaks_keeps_them_and_an_untouched_one_is_exact():
    async with in_app() as user:
        blanks = [Blank("edited", "Edited", "one\ntwo"), Blank("left", "Left", " a\u200bb\r\n")]
        saved = await open_form(user, blanks)
        await user.press("!", "ctrl+s")
    assert saved == [{"edited": "one\ntwo!", "left": " a\u200bb\r\n"}]


async def test_a_choice_is_picked_by_arrow_letter_or_click():
    async with in_app() as user:
        saved = await open_form(user)
        await user.press("up", "left")
        await user.sees("(•) beside")
        await user.press("z", "a")
        await user.sees("(•) above")
        await user.click("below")
        await user.press("enter")
    assert saved[0]["side"] == "b"


async def test_what_was_typed_comes_back_for_its_subject_until_it_is_dropped():
    async with in_app() as user:
        await open_form(user, subject=1)
        await user.press(*"mine", "escape")
        await user.sees("What you typed is kept")
        await open_form(user, subject=2)
        assert not user.app.screen.changes
        await user.press("escape")

        saved = await open_form(user, subject=1)
        await user.sees("what you typed before")
        await user.press("!", "enter")
        assert saved[0]["name"] == "mine!"
        await open_form(user, subject=1)
        await user.sees("mine!")
        await user.press("ctrl+r")
        await user.sees_no("mine!")

        form = user.app.screen
        await user.press("x", "enter")
        form.drop_draft()
        await open_form(user, subject=1)
        assert not user.app.screen.changes


async def test_what_is_typed_reaches_the_disk_while_its_dialog_is_open():
    def on_disk():
        drafts = user.app.context.store.data_folder.glob("forms/*.json")
        return "".join(path.read_text() for path in drafts)

    async with in_app() as user:
        await open_form(user)
        await user.press(*"a-field")
        await user.until(lambda: "a-field" in on_disk())
        await user.app.push_screen(picker(print))
        await user.press(*"a-note")
        await user.until(lambda: "a-note" in on_disk())


async def test_a_note_keeps_its_lines_and_outlives_escape():
    chosen = []
    async with in_app() as user:
        await user.app.push_screen(picker(chosen.append))
        user.paste("one\rtwo")
        await user.press("escape")
        await user.app.push_screen(second := picker(chosen.append))
        await user.press("enter")
    assert (chosen, second.note) == (["a"], "one\ntwo")


async def test_a_form_taller_than_the_screen_shows_the_focus_its_refusal_and_its_buttons():
    def refuse(values):
        raise Problem("That will not do.")

    async with in_app() as user:
        blanks = [Blank(str(at), f"Label {at}", "a\nb\nc") for at in range(10)]
        saved = await open_form(user, blanks, check=refuse)
        await user.press("shift+tab", *"end", "ctrl+s")
        await user.sees("Label 9", "cend", "That will not do.", "Save", "Cancel")
    assert not saved


async def test_random_editing_of_a_long_field_never_crashes():
    keys = ["ctrl+z", "ctrl+z", "ctrl+y", "ctrl+r", "ctrl+k", "ctrl+u", "shift+up", "ctrl+x"]
    keys += ["ctrl+v", "enter", "backspace", "up", "down", "pageup", "漢", "f7"]
    chance = random.Random(1)
    async with in_app() as user:
        await open_form(user, BLANKS[1:2])
        for _ in range(40):
            if chance.random() < 0.4:
                user.paste(chance.choice(["a\tb\r" * 12, "word " * 200, "漢字"]))
            user.burst(*chance.choices(keys, k=3))
            await user.pilot.pause(0)
        await user.sees("Question")


async def test_typing_replaces_a_number_and_adds_to_words():
    blanks = [Blank("share", "Share", "10"), Blank("name", "Name", "v"), Blank("at", "At", "0.9")]
    async with in_app() as user:
        saved = await open_form(user, blanks)
        user.burst("5", "0", "tab", "2", "tab", "1", "enter")
        await user.until(lambda: saved)
    assert saved == [{"share": "50", "name": "v2", "at": "1"}]
