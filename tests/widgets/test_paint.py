import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from pinecall_tui.core.text import clean
from pinecall_tui.views.lines import fit, line, width_of, wrap_words
from pinecall_tui.widgets.paint import THEMES, Colours, cells_of, wrap

PALETTE = Colours(THEMES[0].to_color_system().generate())
WORDS = st.text(st.sampled_from("ab [/]\n\t\x1b\x9b\u202e\u200d\ufe0f\u0301界ش🦷किं"), max_size=80)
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


def test_the_verbs_and_the_painter_agree_on_every_width():
    characters = [*map(chr, range(0xA0, 0x3100)), "नमस्ते, कितना?"]
    assert [text for text in characters if width_of(text) != cell_len(text)] == []


@seeded
@given(WORDS, st.integers(0, 40))
def test_fitted_text_has_exactly_its_width(text, width):
    assert cell_len(fit(text, width)) == width


def test_a_long_word_is_split_only_when_asked():
    def rows(split):
        wrapped = wrap_words(line("see abcdefgh"), 0, 5, split_long_words=split)
        return ["".join(text for text, _ in row).strip() for row in wrapped]

    assert (rows(True), rows(False)) == (["see", "abcde", "fgh"], ["see", "abcdefgh"])


def test_latin_text_and_our_marks_do_not_load_rich():
    code = (
        "import sys; from pinecall_tui.views.lines import fit; "
        f"fit({'✓ año · 5 € → ✗…'!a}, 9); print('rich' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
