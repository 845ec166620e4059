"""`test --list`, which adds what the cache knows to the project's files."""

import json
from pathlib import Path

from tests.support import lines

HELLO = {"turns": [{"say": "Hello"}], "expect": {"not_tools": ["book_visit"]}}


def write(files):
    for name, content in files.items():
        (file := Path("agents/front-desk/test", name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))


def test_results_the_nightly_and_coverage_are_listed_without_the_gateway(org, cli, proxy):
    write({"goldens/hello.json": HELLO})
    org.decide(case := org.case(lines.CONSENT), "approved")
    org.hold(org.admin)
    assert cli("test", "--files", "--agent", "front-desk", url=proxy.url).code == 0
    assert cli("sync", url=proxy.url).code == 0
    proxy.go_offline()
    listing = cli("test", "--list", "--json", url=proxy.url).json
    hello, nightly = listing["tests"]
    assert [result["outcome"] for result in hello["results"]] == ["held"]
    assert (nightly["case"], nightly["checks"]) == (case["id"], ["consent must hold"])
    coverage = listing["coverage"]["front-desk"]
    assert "free_slots" in coverage["uncovered_tools"]
    assert coverage["only_forbidden"] == ["book_visit"]
    assert coverage["uncovered_judges"] == ["disclosed", "grounded", "promises", "never-stumped"]
    page = " ".join(cli("test", "--list", url=proxy.url).out.split())
    assert "hello file ✓ never call book_visit" in page and "2 goldens read" in page
    write({"goldens/hello.json": HELLO | {"today": "2026-03-31"}})
    assert "hello (edited)" in cli("test", "--list", url=proxy.url).out


def test_a_file_that_cannot_be_played_is_listed_with_its_cause(cli):
    spec = "agent: front-desk\ntimeout: soon\nworkflow: Hello"
    write({"goldens/hello.json": HELLO, "specs/slow.spec.yaml": spec, "specs/odd.yaml": spec})
    assert cli("test", "--list").code == 0, "a bare `test` plays no spec"
    write(
        {
            "goldens/cut.json": "{",
            "goldens/twin.json": HELLO | {"name": "hello"},
            "lost.json": HELLO,
        }
    )
    listing = cli("test", "--list", "--json")
    causes = {test["name"]: test["problem"] for test in listing.json["tests"]}
    assert (listing.code, causes.pop("hello")) == (2, None)
    wanted = {"cut": "not valid JSON", "twin": "is taken", "lost": "Move it", "slow": "line 2"}
    wanted["odd"] = "looks like a spec"
    assert {name: wanted[name] in cause for name, cause in causes.items()} == dict.fromkeys(
        wanted, True
    )
    assert listing.json["coverage"] == {"front-desk": None}
