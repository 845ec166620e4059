"""Which files start a round, and which a restart."""

from pathlib import Path

import pytest

from pinecall_tui.core.files import write_text
from pinecall_tui.project.layout import Project
from pinecall_tui.project.sources import Sources


@pytest.mark.parametrize(
    ("path", "is_likely", "is_possible"),
    [
        ("agents/a/prompt.txt", True, True),
        ("agents/a/docs/prices.csv", True, True),
        ("rules.txt", True, True),
        ("prompts/en.txt", True, True),
        ("deeper.py", True, True),
        (".env", True, True),
        ("README.md", False, True),
        ("agents/b/agent.py", False, True),
        ("agents/a/calls.sqlite-wal", False, False),
        ("agents/a/test/goldens/one.json", False, False),
        (".pinecall/evals/run_1/one.json", False, False),
    ],
)
def test_a_file_counts_by_whether_the_agent_may_read_it(path, is_likely, is_possible):
    write_text(Path("agents/a/agent.py"), "import helper\nopen('rules.txt'), ROOT / 'prompts'")
    write_text(Path("helper.py"), "from deeper import more")
    write_text(file := Path.cwd() / path, "")
    sources = Sources(Project(Path.cwd()), "a")
    assert (file in sources.likely_read(), file in sources.possibly_read()) == (
        is_likely,
        is_possible,
    )
