"""The row of screens in a narrow window."""

import pytest

from pinecall_tui.screens.frame.bars import screen_items
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.widgets.bar import Item


def row(active, width, beside=""):
    items = screen_items(active, width, [Item(((beside, "plain"),))], str)
    return "".join(text for item in items for text, _ in item.spans)


@pytest.mark.parametrize("beside", ["", "12 approved · 3 dismissed "])
def test_every_digit_and_the_active_name_fit_80_columns(beside):
    for active in MAIN_SCREENS:
        text = row(active.name, 80, beside)
        assert len(text + beside) <= 80 and f"[{active.key} {active.title}]" in text
        assert all(main.key in text for main in MAIN_SCREENS)


def test_at_80_columns_every_screen_has_a_name_on_the_first_frame():
    words = row("cases", 80).split()
    assert words[-2:] == ["9", "Set"] and len(words) == 2 * len(MAIN_SCREENS)
