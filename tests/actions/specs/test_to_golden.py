"""A conversation that passed becomes a golden that checks something, or none."""

import json
from dataclasses import replace

import pytest

from pinecall_tui.actions.specs.to_golden import golden_of, golden_path, save_golden, suggest_phrase
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.specs.spec import FAILED, PASSED, SpecResult, ToolUse, Turn
from pinecall_tui.project.goldens import WouldOverwrite, read_goldens
from pinecall_tui.project.layout import Project

LOOK = ToolUse("free_slots", {"day": "monday"})
TALK = (Turn("Hello", "Good day. Which day suits you?"),)
CHAT = SpecResult("/p/a.spec.yaml", "desk", "sandbox", "", "a/b", 0, PASSED, turns=TALK)
BOOKING = replace(CHAT, turns=(*TALK, Turn("Monday or Tuesday", "At nine.", (LOOK, LOOK))))


def test_tools_are_checked_after_their_line_and_else_the_agents_words():
    assert golden_of(BOOKING) == {
        "name": "spec-a",
        "turns": [{"say": "Hello"}, {"say": "Monday or Tuesday", "then": [{"tool": "free_slots"}]}],
    }
    assert golden_of(CHAT, suggest_phrase(CHAT))["expect"] == {"says": ["Good day."]}


@pytest.mark.parametrize(
    ("result", "phrase", "why"),
    [
        (CHAT, "", "would check nothing"),
        (CHAT, "Hello", "No reply of the agent has these words"),
        (replace(BOOKING, outcome=FAILED), "", "that passed"),
        (replace(BOOKING, turns=BOOKING.turns * 21), "", "limit of 40"),
    ],
)
def test_what_would_be_a_false_or_wrong_golden_is_refused(result, phrase, why):
    with pytest.raises(Problem, match=why):
        golden_of(result, phrase)


def test_saving_breaks_neither_an_edit_nor_the_suite(tmp_path):
    golden = golden_of(BOOKING)
    path = golden_path(Project(tmp_path), "desk", golden)
    assert save_golden(path, golden, overwrite=False)
    assert not save_golden(path, golden, overwrite=False)
    assert [filed.golden for filed in read_goldens([tmp_path / "agents/desk/test/goldens"])] == [
        golden
    ]
    path.write_text(edited := json.dumps(golden | {"memory": ["mine"]}))
    with pytest.raises(WouldOverwrite):
        save_golden(path, golden, overwrite=False)
    assert path.read_text() == edited
    path.rename(path.with_name("moved.json"))
    with pytest.raises(Problem, match=r"taken in .*moved\.json"):
        save_golden(path, golden, overwrite=True)
