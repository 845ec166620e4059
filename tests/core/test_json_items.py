"""A list read from JSON in pieces."""

import json

import pytest

from pinecall_tui.core.json_items import items_of

RUNS = [{"id": "a ], {", "matrix": {"runs": [{"n": 1}]}}, {"id": "b"}]


@pytest.mark.parametrize("runs", [RUNS, []])
@pytest.mark.parametrize("indent", [None, 2])
def test_the_items_are_the_same_wherever_the_text_is_cut(runs, indent):
    text = json.dumps({"more": 1, "runs": runs}, indent=indent)
    for size in range(1, len(text) + 1):
        pieces = [text[at : at + size] for at in range(0, len(text), size)]
        assert list(items_of(pieces, "runs")) == runs


@pytest.mark.parametrize("text", ["<html>", json.dumps({"runs": RUNS})[:-2], '{"runs": [{]}'])
def test_a_list_that_is_missing_or_cut_short_is_an_error(text):
    with pytest.raises(ValueError, match="no whole list"):
        list(items_of([text], "runs"))
