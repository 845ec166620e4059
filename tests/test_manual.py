import re
from pathlib import Path

import pytest

from pinecall_tui.project.goldens import read_golden_file
from pinecall_tui.specs.reading import read_spec

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))
    assert [link for link in links if not resolves(page, link)] == []


def example(name, language):
    page = (ROOT / "docs" / name).read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_example_golden_and_spec_can_be_read(tmp_path):
    golden, spec = tmp_path / "a.json", tmp_path / "a.spec.yaml"
    golden.write_text(example("testing.md", "json"))
    spec.write_text(example("simulations.md", "yaml"))
    assert [found.name for found in read_golden_file(golden)] == ["books-after-a-yes"]
    assert read_spec(spec).agent == "front-desk"
