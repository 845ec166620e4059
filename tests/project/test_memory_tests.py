import json
from pathlib import Path

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.project.layout import Project
from pinecall_tui.project.memory_tests import (
    RECALL_GOLDEN,
    case_paths,
    find_in_tests,
    read_cases,
    read_questions,
)

CASE = {"said": [["caller", "I prefer mornings"]], "expect": {"writes": ["preferences"]}}
QUESTION = {"holds": ["Prefers mornings."], "asks": "When?", "expects": ["mornings"]}


def write(name, value):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))
    return path


@pytest.mark.parametrize("folder", ["agents/desk/test", "test/desk", "test"])
def test_every_layout_is_read_and_cases_take_their_files_names(folder):
    write(f"{folder}/goldens/memory.json", [QUESTION])
    write(f"{folder}/memory/one.json", CASE)
    write(f"{folder}/memory/two.json", [CASE, CASE | {"name": "own"}])
    project = Project(Path.cwd())

    def names(*typed):
        return [case["name"] for case in read_cases(case_paths(project, "desk", typed))]

    assert read_questions(find_in_tests(project, "desk", RECALL_GOLDEN)) == [QUESTION]
    assert names() == ["one", "two #1", "own"]
    assert names("one", "one.json", f"{folder}/memory/one.json") == ["one"]


def test_a_wrong_case_is_refused_by_file_and_field():
    wrong = {
        "said[0] has the speaker 'user'": CASE | {"said": [["user", "Hi"]]},
        "said[0] must be a speaker and a line": CASE | {"said": ["Hi"]},
        "said has no line of the caller's": CASE | {"said": [["agent", "Hi"]]},
        "checks nothing": CASE | {"expect": {"writes": []}},
        "expect.never_says[0] is blank": CASE | {"expect": {"never_says": [" "]}},
        'expect has "write"': CASE | {"expect": {"write": ["a"]}},
        'has "turns"': CASE | {"turns": []},
        "but not in holds": CASE | {"expect": {"invalidates": ["a"]}},
        "channel must be": CASE | {"channel": "fax"},
        "contains an empty list": [],
        "case #2 is not an extraction case": [CASE, 3],
        "the name a is taken": [CASE | {"name": "a"}] * 2,
    }
    for words, written in wrong.items():
        with pytest.raises(Problem, match=r"^bad\.json") as refusal:
            read_cases([write("bad.json", written)])
        assert words in str(refusal.value)


def test_a_wrong_question_is_refused_by_file_and_field():
    wrong = {
        "has no list of questions": [],
        "question #2: expects is empty": [QUESTION, QUESTION | {"expects": []}],
        "expects[0] is blank": [QUESTION | {"expects": [""]}],
        "expects must be a list": [QUESTION | {"expects": "mornings"}],
        'has "ask"': [{"holds": [], "ask": "When?", "expects": ["a"]}],
        "must be an object": ["When?"],
    }
    for words, written in wrong.items():
        with pytest.raises(Problem, match=r"^bad\.json") as refusal:
            read_questions(write("bad.json", written))
        assert words in str(refusal.value)


def test_cases_in_a_subfolder_are_read():
    case = {"said": [["caller", "I prefer mornings"]], "expect": {"writes": ["preferences"]}}
    Path("memory/times").mkdir(parents=True)
    Path("memory/times/mornings.json").write_text(json.dumps(case))
    assert [case["name"] for case in read_cases([Path("memory")])] == ["mornings"]
