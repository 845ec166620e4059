import random
from collections import Counter

import pytest

from pinecall_tui.views.diff import diff_lines, value_diff_lines


def marked(lines):
    return ["".join(text for text, _ in (*row.gutter, *row.spans)) for row in lines]


def test_changes_are_marked_without_colour():
    assert marked(diff_lines("a\nb\nc", "a\nx\nc")) == ["  a", "- b", "+ x", "  c"]
    assert marked(value_diff_lines(None, {"say": "é"})) == ["+ {", '+   "say": "é"', "+ }"]


def test_any_diff_spells_out_both_texts():
    chance = random.Random(1)
    for _ in range(500):
        kinds = chance.choice([2, 5, 40])
        old, new = (
            [str(chance.randrange(kinds)) for _ in range(chance.randrange(40))] for _ in "ab"
        )
        shown = marked(diff_lines("\n".join(old), "\n".join(new)))
        assert [text[2:] for text in shown if text[0] != "+"] == old
        assert [text[2:] for text in shown if text[0] != "-"] == new


@pytest.mark.parametrize(
    "line_at", [str, lambda at: str(at % 7), lambda at: str(random.Random(at).randrange(4))]
)
def test_a_long_text_shows_only_what_changed_however_its_lines_repeat(line_at):
    old = [line_at(at) for at in range(2000)]
    new = [*old[:300], "added", *old[300:900], *old[902:1500], "changed", *old[1501:]]
    marks = Counter(text[0] for text in marked(diff_lines("\n".join(old), "\n".join(new))))
    assert (marks["-"], marks["+"]) == (3, 2)
