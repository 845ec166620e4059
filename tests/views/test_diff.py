from pinecall_tui.views.diff import diff_lines, value_diff_lines


def marked(lines):
    return ["".join(text for text, _ in (*row.gutter, *row.spans)) for row in lines]


def test_changes_are_marked_without_colour():
    assert marked(diff_lines("a\nb\nc", "a\nx\nc")) == ["  a", "- b", "+ x", "  c"]
    assert marked(value_diff_lines(None, {"say": "é"})) == ["+ {", '+   "say": "é"', "+ }"]
