"""What a terminal sends, in reads of any size, and an app that is closing."""

import pytest
from textual import events
from textual.widget import Widget

from pinecall_tui.widgets.textual_patches import PatchedApp, TextKeepingParser

PHRASE = "予約をお願いします。" * 30


def parsed(sent, size):
    parser = TextKeepingParser()
    reads = (sent[at : at + size] for at in range(0, len(sent), size))
    return [event for read in reads for event in parser.feed(read)]


@pytest.mark.parametrize("size", [1, 7, 4096])
def test_a_phrase_from_an_input_method_arrives_whole(size):
    sent = f"\x1b[32;;{':'.join(str(ord(character)) for character in PHRASE)}u\x1b[Aa"
    *typed, up, letter = parsed(sent, size)
    assert "".join(key.character for key in typed) == PHRASE
    assert (up.key, letter.key) == ("up", "a")


@pytest.mark.parametrize("size", [1, 7, 4096])
def test_a_paste_with_colour_codes_is_one_paste_and_no_keys(size):
    text = "\x1b[31mred\x1b[0m\r" + "and a long second line " * 3
    before, paste, after = parsed(f"a\x1b[200~{text}\x1b[201~b", size)
    assert (before.key, paste.text, after.key) == ("a", text.replace("\x1b", "␛"), "b")


def test_a_size_report_with_colons_is_left_alone():
    [resize] = parsed("\x1b[48;24;80:1;480;800t", 4096)
    assert isinstance(resize, events.Resize) and tuple(resize.size) == (80, 24)


async def test_no_callback_runs_on_screens_that_are_being_removed():
    class Pane(Widget):
        def on_unmount(self):
            ran.append("unmount")
            self.app.call_later(ran.append, "late")

    ran, app = [], PatchedApp()
    async with app.run_test() as pilot:
        await app.mount(Pane())
        app.call_later(ran.append, "in time")
        await pilot.pause()
    assert ran == ["in time", "unmount"]
