"""What counts as a change to an agent's code."""

from pathlib import Path

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.project.git_change import ids_of, read_change
from pinecall_tui.views.runs.junit import junit_text
from pinecall_tui.views.runs.markdown_report import markdown_text
from tests.support.repositories import (
    commit,
    git,
    new_repository,
    own_git_settings,  # noqa: F401
    write,
)

AGENT = "agents/desk/agent.py"
CODE = '''"""Send billing questions on, and read the README."""
from pricing import prices
open("hours.md"), open(f"fees_{region}.xml"), open("local/words.csv"), open("../../common/a.txt")
open("script.json"), {"source": "app"}
'''
GOLDEN = '{"turns": [{"say": "Hi"}], "expect": {"says": ["Hello"]}}'
FILES = {
    ".gitignore": ".env\nlocal/\ncoverage/\n",
    f"apps/clinic/{AGENT}": CODE,
    "apps/clinic/agents/desk/linked.txt": Path("../../../../notes/target.txt"),
    "apps/clinic/agents/billing/agent.py": "",
    "libs/prices/pyproject.toml": "",
    "libs/prices/src/pricing/__init__.py": "",
}
COUNTED = {
    "agents/desk/prompt.txt": "1",
    "agents/desk/notes.md": "1",
    "lib/reports/daily.py": "1",
    "src/clinic/tools.py": "1",
    "hours.md": "1",
    "fees_north.xml": "1",
    "script.json": GOLDEN,
    "local/words.csv": "1",
    ".env": "1",
    "../../libs/prices/src/pricing/table.csv": "1",
    "../../common/a.txt": "1",
    "../../notes/target.txt": "1",
}
NOT_COUNTED = {
    "agents/desk/test/goldens/one.json": GOLDEN,
    "agents/desk/elsewhere.json": GOLDEN,
    "agents/desk/one.spec.yaml": "1",
    "checks/one.yaml": "agent: desk\nworkflow:\n",
    "agents/desk/report.md": markdown_text([]),
    "agents/desk/report.xml": junit_text([]),
    "agents/desk/calls.sqlite": "1",
    "agents/desk/__pycache__/agent.cpython-313.pyc": "1",
    "agents/billing/prompt.txt": "1",
    ".pinecall/evals/run_1/one.json": "1",
    ".venv/lib/x.py": "1",
    "README.md": "1",
    "proof.json": "1",
    "coverage/sorter.js": "1",
    "../website/index.ts": "1",
    "../website/app.py": "1",
}


def change_in(root, base=None):
    return read_change(root, root / AGENT, base)


def test_only_what_the_agent_may_read_counts_and_a_commit_changes_nothing(tmp_path):
    root = new_repository(tmp_path, FILES) / "apps/clinic"
    git(root, "switch", "-c", "fix")
    clean = change_in(root)
    write(root, NOT_COUNTED)
    assert ids_of(change_in(root).after) == ids_of(clean.after) == ids_of(clean.before.code)

    write(root, COUNTED)
    edited = change_in(root)
    written = {(root / path).resolve().relative_to(tmp_path).as_posix() for path in COUNTED}
    ignored = {"apps/clinic/.env", "apps/clinic/local/words.csv"}
    assert edited.after.keys() - clean.after.keys() == written
    assert set(edited.changed) == written - ignored

    commit(root)
    committed = change_in(root)
    assert ids_of(committed.after) == ids_of(edited.after)
    assert ids_of(committed.before.code) == ids_of(edited.before.code)


def test_an_edit_and_a_removal_count_even_where_git_is_told_to_overlook_them(tmp_path):
    new_repository(tmp_path, {AGENT: "1", "lib/gone.py": ""})
    git(tmp_path, "update-index", "--assume-unchanged", AGENT)
    write(tmp_path, {AGENT: "2"})
    (tmp_path / "lib/gone.py").unlink()
    assert change_in(tmp_path).changed == [AGENT, "lib/gone.py"]


@pytest.mark.parametrize(
    ("edited", "is_a_change"),
    [
        ('# Try again.\n\nif a:  # Lucky?\n    b = "# 1"\n    c()', False),
        ('if a:\n    b = "# 2"\n    c()\n', True),
        ('if a:\n    b = "# 1"\nc()\n', True),
        ('if a:\n    b = "# 1"\n    c(\n', True),
    ],
)
def test_a_python_comment_is_no_change(tmp_path, edited, is_a_change):
    new_repository(tmp_path, {AGENT: 'if a:\n    b = "# 1"\n    c()\n'})
    write(tmp_path, {AGENT: edited})
    change = change_in(tmp_path)
    assert change.changed == [AGENT] * is_a_change
    assert (ids_of(change.after) != ids_of(change.before.code)) == is_a_change


def test_line_endings_that_git_converts_are_no_change(tmp_path):
    new_repository(tmp_path, {".gitattributes": "* text eol=crlf", AGENT: "1\r\n2\r\n"})
    assert change_in(tmp_path).changed == []


def test_a_submodules_files_are_compared_with_the_commit_that_the_base_pins(tmp_path):
    library = new_repository(tmp_path / "library", {"prices.py": "1", "same.py": ""})
    root = new_repository(tmp_path / "project", {AGENT: ""})
    git(root, "submodule", "add", library, "lib")
    commit(root)
    assert change_in(root).changed == []
    commit(root / "lib", {"prices.py": "2"})
    assert change_in(root).changed == ["lib/prices.py"]


def test_with_no_base_both_sides_have_the_same_code_and_the_reason_is_given(tmp_path, monkeypatch):
    write(tmp_path, {AGENT: "1", "prompt.txt": "1", ".env": "A=1"})
    loose = change_in(tmp_path)
    assert loose.why_no_base == "the project is not in a git repository"
    assert loose.after.keys() == {AGENT, "prompt.txt", ".env"}
    with pytest.raises(Problem, match="--base cannot be played, since the project is not in"):
        change_in(tmp_path, "main")

    git(tmp_path, "init", "--initial-branch=main")
    assert change_in(tmp_path).why_no_base == "the repository has no commit yet"
    git(tmp_path, "commit", "--allow-empty", "--message=Empty")
    new = change_in(tmp_path)
    assert new.why_no_base.startswith(f"{AGENT} does not exist in main at ")
    assert (ids_of(new.after), new.changed) == (ids_of(loose.after), [])

    monkeypatch.setenv("PATH", "")
    assert change_in(tmp_path).why_no_base == "git is not installed"


def test_an_agent_that_changed_its_language_is_found_at_the_base(tmp_path):
    new_repository(tmp_path, {"agents/desk/agent.rb": ""})
    (tmp_path / "agents/desk/agent.rb").rename(tmp_path / AGENT)
    assert change_in(tmp_path).before.file.name == "agent.rb"
