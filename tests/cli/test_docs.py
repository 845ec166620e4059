"""`docs eval`, on the demo's documents and the real gateway's search."""

import json
import unicodedata
from pathlib import Path

import pytest

from pinecall_tui.demo.project import TEMPLATE

DESK = TEMPLATE / "agents" / "front-desk"
GOLDEN = DESK / "test/goldens/docs.json"


@pytest.fixture
def base(org):
    files = [{"path": file.name, "text": file.read_text()} for file in DESK.glob("docs/*.md")]
    files.append({"path": "niños.md", "text": "# Niños\n\nHay juguetes."})
    org.api()("PUT", "/v1/knowledge/clinic", {"files": files})
    return ("--base", "clinic")


def ask(cli, questions, *flags):
    Path("asked.json").write_text(json.dumps(questions))
    return cli("docs", "eval", "asked.json", *flags)


def test_the_demos_golden_holds_on_the_base_and_the_k_that_the_agent_reads(org, base, cli):
    org.hold(org.admin)
    words = ("docs", "eval", GOLDEN, "--agent", "front-desk", "--json")
    unattached = cli(*words)
    assert (unattached.code, "reads no knowledge base" in unattached.err) == (2, True)
    config = {"bases": [{"base": "clinic", "k": 2}]}
    org.api()("PUT", "/v1/agents/front-desk/settings", {"config": config})
    held = cli(*words)
    wanted = {"base": "clinic", "k": 2, "questions": 3, "outcome": "held", "warnings": []}
    assert (held.code, {name: held.json[name] for name in wanted}) == (0, wanted)


def test_a_miss_is_exit_1_and_says_what_was_found(org, base, cli):
    questions = [{"asks": "Where can I park my car?", "expects": ["aftercare.md", "visting.md"]}]
    missed = ask(cli, questions, *base, "--k", "1")
    shown = " ".join(missed.out.split())
    assert missed.code == 1
    assert "aftercare.md expected visting.md The base has no such file. Did you mean" in shown
    assert shown.endswith("found visiting.md › Visiting › Parking")


def test_a_place_may_be_typed_with_a_plain_arrow_or_accents_apart(org, base, cli):
    places = ["visiting.md > Visiting>Parking", unicodedata.normalize("NFD", "niños.md › Niños")]
    held = ask(cli, [{"asks": "Parking?", "expects": place} for place in places], *base)
    assert (held.code, "The ranking is not tested" in held.err) == (0, True)


def test_what_was_not_measured_is_exit_2(org, base, cli, proxy):
    proxy.rewrite("/clinic/eval", lambda score: score | {"questions": 2})
    short = cli("docs", "eval", GOLDEN, *base, url=proxy.url)
    assert (short.code, "scored 2 of 3 questions" in short.out) == (2, True)
    absent = cli("docs", "eval", GOLDEN, "--base", "other")
    assert (absent.code, "no knowledge base other in sandbox" in absent.err) == (2, True)
    for questions, said in [
        ([{"asks": "Where\0?", "expects": "a.md"}], "asks has the character \\u0000"),
        ([], "has no list of questions"),
        ([{"asks": "Where?", "expects": []}], "question #1: expects is empty"),
        ([{"asks": "Where?", "expect": "a.md"}], 'has "expect", but the fields'),
    ]:
        refused = ask(cli, questions, *base)
        assert (refused.code, said in refused.err) == (2, True), refused.err
