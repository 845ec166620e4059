"""`judges`: nothing is overwritten unasked, and a try saves nothing."""

import json
import re

import pytest

from pinecall_tui.actions.judges.edit import SHARED
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.judges import label_call
from pinecall_tui.models.judges.calibration import Agreement
from pinecall_tui.models.judges.judge import Trial
from pinecall_tui.views.judges.report import agreement_span, held_span, trial_lines
from pinecall_tui.views.lines import plain_text
from tests.support import lines

NO_PRICE = 'The agent never says "euros".'


@pytest.fixture
def judges(org, cli):
    return lambda *argv: cli("judges", *argv, "--agent", "front-desk")


def stored(org, agent="front-desk"):
    return {
        judge["name"]: judge for judge in org.api()("GET", f"/v1/agents/{agent}/judges")["judges"]
    }


def test_add_saves_for_one_agent_and_a_refusal_changes_nothing(org, cli, judges):
    added = judges("add", "no-price", NO_PRICE)
    assert added.code == 0 and SHARED in added.err
    assert cli("judges", "add", "polite", "Polite?", "--org").code == 0
    before = stored(org)
    assert before["no-price"]["question"] == NO_PRICE and "no-price" not in stored(org, "billing")
    for words, *argv in [
        ("--yes", "add", "no-price", "Other?"),
        ("the library's", "add", "grounded", "Other?", "--yes"),
        ("--org", "add", "polite", "Other?", "--yes"),
        ("such as a-b", "add", "A b", "Q?"),
        ("needs a question", "add", "new"),
        ("needs a question", "try", "grounded", "--answer", "score"),
        ("twice", "add", "new", "Q?", "--asks", "Q?"),
        ("two answers", "add", "new", "Q?", "--answer", "choice:a,a"),
        ("its words", "add", "new", "Q?", "--when", "trigger"),
        ("not 'mind'", "add", "new", "Q?", "--reads", "mind"),
        ("1 to 50", "try", "grounded", "--last", "51"),
        ("names no call", "try", "grounded", "--calls", ","),
        ("only one of them", "off", "grounded", "--org"),
        ("Did you mean grounded?", "off", "groundd"),
        ("Only the library's", "off", "no-price"),
        ("--yes", "rm", "no-price"),
        ("only be switched", "rm", "grounded", "--yes"),
    ]:
        refused = judges(*argv)
        assert refused.code == 2 and words in refused.err, argv
    assert stored(org) == before


def test_replace_switch_and_remove(org, judges):
    judges("add", "no-price", NO_PRICE)
    flags = ("--answer", "choice:a, b", "--when", "trigger:asks: a price", "--reads", "facts")
    replaced = judges("add", "no-price", "--asks", "Which?", *flags, "--yes", "--json")
    assert json.loads(replaced.out).keys() == {"judges", "done"}
    wanted = {"choices": ["a", "b"], "trigger": "asks: a price", "reads": ["facts"]}
    assert wanted.items() <= stored(org)["no-price"].items()
    assert judges("off", "grounded").code == judges("rm", "no-price", "--yes").code == 0
    assert not stored(org)["grounded"]["on"] and "no-price" not in stored(org)
    assert stored(org, "billing")["grounded"]["on"]


def test_metrics_a_try_and_the_cache(org, cli, judges):
    broke = org.case(lines.GROUNDED)["source_call"]
    held = org.chat(lines.TOOL_FAILS)
    tried = judges("try", "no-price", NO_PRICE, "--prod", "--last", "5", "--json")
    trial = json.loads(tried.out)
    verdicts = {row["call"]: row["judgment"]["verdict"] for row in trial["rows"]}
    assert verdicts == {broke: "broken", held: "held"} and trial["evals"] == 2
    assert tried.code == 0 and "up to 5 evals" in tried.err and "no-price" not in stored(org)
    assert "1 call: 1 broke" in judges("try", "grounded", "--prod", "--calls", broke).out
    none = judges("try", "grounded")
    assert none.code == 2 and "no finished call" in none.out

    label_call(Gateway(org.url, org.admin, "production"), broke, "grounded", held=True)
    assert cli("sync").code == 0
    for mode in ((), ("--offline",)):
        listed = judges("--prod", *mode).out
        assert re.search(r"^grounded +library +on +50% of 2 +- +1 ", listed, re.MULTILINE), listed
        assert "0 of 1 label: too few" in judges("show", "grounded", "--prod", *mode).out
        assert "0 of 1 label: too few" in cli("judges", "agreement", "--prod", *mode).out
    assert cli("judges", "add", "polite", "Polite?", "--org").code == 0
    assert "the org's" in judges("show", "polite", "--offline").out


def test_too_little_data_is_never_shown_as_a_rate():
    assert not Agreement("a", 9, 9, 0, 0.0, None).is_often_wrong
    wrong = Agreement("a", 10, 10, 7, 0.7, False)
    assert wrong.is_often_wrong and "often wrong" in agreement_span(wrong)[0]
    assert [held_span(tally)[0] for tally in (None, (999, 1000))] == ["no verdicts", "99% of 1,000"]
    unjudged = plain_text(trial_lines(Trial([("c", None, "still live")], 0, 0, {})))
    assert "not judged: still live" in unjudged and "held" not in unjudged
