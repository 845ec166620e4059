import json
from pathlib import Path

import pytest

from pinecall_tui import demo
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text
from pinecall_tui.project.goldens import read_goldens
from pinecall_tui.project.layout import Project, safe_file_name

HELLO = {"turns": [{"say": "Hello"}]}


def with_steps(*steps):
    return {"turns": [{"say": "Hello", "then": steps}]}


def read(**files):
    for stem, value in files.items():
        write_text(Path("goldens", f"{stem}.json"), json.dumps(value))
    return read_goldens([Path("goldens")])


def test_names_default_to_the_files_and_must_differ():
    found = read(b=[HELLO, HELLO], a=[HELLO], memory=[{"asks": "x"}])
    assert [filed.name for filed in found] == ["a", "b #1", "b #2"]
    with pytest.raises(Problem, match="the name a is taken"):
        read(c=HELLO | {"name": "a"})


def test_the_demos_goldens_are_read():
    folder = Project(Path(demo.__file__).parent / "template").goldens_folder("front-desk")
    assert "books-after-a-yes" in [filed.name for filed in read_goldens([folder])]


def test_an_empty_reply_may_pass_over_a_line_and_each_bad_golden_is_named():
    assert read(a=with_steps({"reply": {}}, {"nothing_else": True}))
    with pytest.raises(Problem, match=r"(?s)golden #1: .*golden #3: "):
        read(a=[with_steps({"reply": {}}), HELLO, {"expect": {"not": ["x"]}}])


def test_the_older_form_becomes_turns():
    events = [{"after_turn": 1, "name": "late"}, {"name": "early"}]
    [filed] = read(old={"input": ["a", "b"], "events": events})
    early, late = ({"event": {"name": name}} for name in ("early", "late"))
    assert filed.golden["turns"] == [early, {"say": "a"}, late, {"say": "b"}]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"expect": {"tool": ["x"]}}, "expect.tool is not a field. Did you mean tools?"),
        ({"expect": {"not": "x"}}, "expect.not must be a list"),
        ({"turns": [{"say": "a", "then": [{}]}]}, "turns[0].then[0] must have exactly one of"),
        ({"turns": [{"say": " "}]}, "turns[0].say is blank"),
        ({"expect": {"says": [" "]}}, "expect.says[0] is blank"),
        ({"turns": [], "expect": {"not_tools": ["x"]}}, "has no turns"),
        ({"expect": {"not": ["45 euros"]}}, "has no turns"),
        ({"expect": {"judges": ["promises"]}}, "has no turns"),
        ({"input": ["a"], "expect": {"replies": ["b"]}}, "expect.replies cannot be checked"),
        (with_steps({"reply": {}}), "turns[0].then[0].reply is empty"),
        (with_steps({"tool": "x"}, {"reply": {"not": []}}), "turns[0].then[1].reply is empty"),
        (with_steps({"reply": {"intent": " "}}), "reply.intent is blank"),
        ({"turns": with_steps({"end": "agent"})["turns"] * 2}, "turns[0] ends the call"),
        ({"today": "01/02/2026"}, "today must be a date"),
        ({"turns": [{"say": "a"}] * 41}, "limit of 40"),
        ({"input": ["a"], "events": [{"name": "x", "after_turn": 2}]}, "after_turn is 2"),
        ([HELLO, 3], "golden #2 is not a golden"),
    ],
)
def test_an_error_names_its_file_and_field(written, message):
    with pytest.raises(Problem, match=r"bad\.json") as raised:
        read(bad=written)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("existing", "folder"),
    [
        ([], "agents/desk/test/goldens"),
        (["test/desk/goldens"], "test/desk/goldens"),
        (["test/other/goldens"], "test/desk/goldens"),
        (["test/goldens"], "test/goldens"),
        (["test/desk/goldens", "agents/desk/test/goldens"], "agents/desk/test/goldens"),
    ],
)
def test_goldens_go_where_the_project_keeps_them(existing, folder):
    write_text(Path("agents/desk/agent.py"), "")
    for path in existing:
        Path(path).mkdir(parents=True)
    project = Project.around(Path.cwd() / "agents" / "desk")
    assert project.goldens_folder("desk") == Path.cwd() / folder


def test_a_name_never_steers_a_path():
    names = ["../../x", "..", "a\\b:c", "memory", "NUL", "é" * 300]
    wanted = ["x", "case", "a-b-c", "case-memory", "case-NUL", "é" * 100]
    assert list(map(safe_file_name, names)) == wanted
    with pytest.raises(Problem, match="cannot be an agent's folder"):
        Project(Path.cwd()).goldens_folder("../x")
