"""A list read from JSON in pieces."""

import json

import pytest

from pinecall_tui.core.json_items import items_of

RUNS = [{"id": "a ], {", "matrix": {"runs": [{"n": 1}]}}, {"id": "b"}]


@pytest.mark.parametrize("runs", [RUNS, []])
@pytest.mark.parametrize("indent", [None, 2])
def test_the_items_are_the_same_wherever_the_text_is_cut(runs, indent):
    text = json.dumps({"more": 1, "runs": runs, "cap": 12.5e3}, indent=indent)
    for size in range(1, len(text) + 1):
        pieces = [text[at : at + size] for at in range(0, len(text), size)]
        assert list(items_of(pieces, "runs", others := {})) == runs
        assert others == {"more": 1, "cap": 12500}


def test_a_text_that_is_cut_short_anywhere_is_an_error():
    text = json.dumps({"runs": RUNS, "cap": 50})
    for end in range(len(text)):
        with pytest.raises(ValueError):
            list(items_of(text[:end], "runs", {}))


@pytest.mark.parametrize(
    "text",
    [
        *("<html>", "{}", '{"runs": null}', '{"error": {"runs": []}}', '{"runs": [{]}'),
        *('{"runs": [{} {}]}', '{"runs": [{},]}', '{"runs": []} <html>', '{1: 2, "runs": []}'),
    ],
)
def test_a_malformed_text_is_an_error(text):
    with pytest.raises(ValueError):
        list(items_of([text], "runs", {}))
