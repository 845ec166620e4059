"""Changing one golden of a file."""

import json
import random

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.goldens.checks import GoldenCheck, with_check
from pinecall_tui.models.goldens.outline import with_line_added
from pinecall_tui.project.golden_edit import ChangedMeanwhile, read_entry, rewrite_entry
from pinecall_tui.project.goldens import write_golden
from pinecall_tui.project.json_edit import edited

TWO = """[
\t{"expect": {"says": ["caf\\u00e9"]}, "state": {"n": 1.50}, "turns": [{"say": "Hi"}]},
\t{ "name": "second",   "turns": [{"say": "Bye"}] }
]
"""
BOOKS = GoldenCheck("tools", "book")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "two.json").write_text(TWO)
    return tmp_path / "two.json"


def test_only_the_change_differs_in_a_file_from_windows(path):
    def as_saved(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    path.write_bytes(as_saved(TWO))
    entry = read_entry(path, "two #1")
    rewrite_entry(entry, with_check(entry.golden, BOOKS))
    assert path.read_bytes() == as_saved(TWO.replace('"]},', '"], "tools": ["book"]},'))


def test_a_change_made_meanwhile_is_kept_beside_ours_and_refused_under_it(path):
    entry = read_entry(path, "two #1")
    path.write_text(TWO.replace("Bye", "Ciao"))
    entry = rewrite_entry(entry, with_check(entry.golden, BOOKS))
    assert "Ciao" in path.read_text() and "book" in path.read_text()
    path.write_text(theirs := path.read_text().replace("Hi", "Hello"))
    with pytest.raises(ChangedMeanwhile):
        rewrite_entry(entry, with_line_added(entry.golden, 1, "More"))
    assert path.read_text() == theirs


def test_a_golden_cannot_take_its_neighbours_name(path):
    entry = read_entry(path, "two #1")
    with pytest.raises(Problem, match="second is taken"):
        rewrite_entry(entry, entry.golden | {"name": "second"})


def test_the_older_form_is_kept_until_a_turn_gets_a_step(path):
    event = {"after_turn": 1, "name": "freed"}
    path.write_text(json.dumps({"state": {}, "input": ["Hi"], "events": [event], "expect": {}}))
    entry = read_entry(path, "two")
    entry = rewrite_entry(entry, with_line_added(entry.golden, 0, "Hello"))
    moved = [event | {"after_turn": 2}]
    older = {"state": {}, "input": ["Hello", "Hi"], "events": moved, "expect": {}}
    assert path.read_text() == json.dumps(older)
    rewrite_entry(entry, with_check(entry.golden, GoldenCheck("then", {"tool": "find"}, 0)))
    assert list(json.loads(path.read_text())) == ["state", "turns", "expect"]
    assert read_entry(path, "two").golden["turns"][2] == {"event": {"name": "freed"}}


def test_any_json_can_be_edited_into_any_other():
    dice = random.Random(15)

    def value(depth):
        kind, size = dice.randrange(3) if depth else 2, dice.randrange(4)
        if kind == 0:
            return {key: value(depth - 1) for key in dice.sample(["a", "é", ",:", '"', ""], size)}
        if kind == 1:
            return [value(depth - 1) for _ in range(size)]
        return dice.choice([None, True, 1, 1.5, "", "]\n}", "x"])

    for _ in range(1000):
        old, new = value(3), value(3)
        text = json.dumps(old, indent=dice.choice([None, 0, 2, "\t"]))
        assert edited(text, old) == text
        got = json.loads(edited(text, new))
        assert json.dumps(got, sort_keys=True) == json.dumps(new, sort_keys=True)


def test_overwriting_one_golden_of_a_file_keeps_the_others(path):
    first, new = json.loads(TWO)[0], {"name": "second", "turns": [{"say": "Hello"}]}
    assert write_golden(path, new, overwrite=True)
    assert not write_golden(path, new, overwrite=False)
    assert write_golden(path, third := new | {"name": "two"}, overwrite=True)
    assert json.loads(path.read_text()) == [first, new, third]
    assert TWO.splitlines()[1] in path.read_text()
