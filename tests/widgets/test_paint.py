from hypothesis import given, settings
from hypothesis import strategies as st

from pinecall_tui.core.text import clean
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.paint import THEMES, Colours, cells_of, wrap

PALETTE = Colours(THEMES[0].to_color_system().generate())
WORDS = st.text(st.sampled_from("ab [/]\n\t\x1b\x9b\u202e\u200d\ufe0f\u0301界ش🦷"), max_size=80)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@seeded
@given(WORDS, WORDS, st.integers(0, 40))
def test_a_row_has_exactly_its_width_and_no_control(first, second, width):
    segments = PALETTE.row([(first, "bad"), (second, "plain")], width)
    assert sum(segment.cell_length for segment in segments) == width
    assert all(segment.text.isprintable() for segment in segments)


@seeded
@given(WORDS, st.integers(10, 40))
def test_wrapping_fits_the_width_and_loses_no_word(text, width):
    rows = wrap(line(text, gutter=["> "]), width)
    assert all(cells_of(row) <= width for row in rows)
    painted = "".join(words for row in rows for words, _ in row[1:])
    assert "".join(painted.split()) == "".join(clean(text).split())


def test_a_wrapped_line_hangs_under_its_text():
    rows = wrap(line("one two three", gutter=["ab "]), 11)
    assert ["".join(text for text, _ in row).rstrip() for row in rows] == ["ab one two", "   three"]
