import json
from pathlib import Path

from pinecall_tui.gateway import memory_tests

AGENT = ("--agent", "front-desk")
MORNINGS = {"said": [["caller", "I prefer mornings"]], "expect": {"writes": ["preferences"]}}


def test_the_policy_changes_one_list_of_one_corner_and_is_cleared(org, cli):
    def corners(*argv):
        return cli(*argv, *AGENT, "--json").json["answer"]

    org.hold()
    team = corners("memory", "policy")["team"]
    assert cli("agent", "set", "--language", "es", *AGENT).code == 0
    typed = ("--remember", "pets", "--remember", "médico", "--note", "why")
    after = corners("memory", "policy", *typed)
    assert after["yours"]["config"]["memory"] == {
        "remember": ["pets", "médico"],
        "forget": ["payments"],
    }
    assert (after["yours"]["config"]["language"], after["yours"]["note"]) == ("es", "why")
    assert after["team"] == team
    assert corners("memory", "policy", *typed) == after

    overlap = cli("memory", "policy", "--team", "--forget", "Allergies", *AGENT, "--json")
    assert overlap.json["answer"]["team"]["config"] == team["config"] | {
        "memory": {"remember": ["allergies", "preferences"], "forget": ["Allergies"]}
    }
    assert "allergies is in both lists" in overlap.err

    assert corners("agent", "clear", "memory")["yours"]["config"]["language"] == "es"
    shown = " ".join(cli("memory", "policy", *AGENT).out.split())
    assert "yours v3 · follows the team's team v" in shown
    assert "remember allergies remember preferences forget Allergies production" in shown


def test_the_demos_recall_test_passes_and_a_miss_is_explained(org, project, cli):
    recalled = cli("memory", "eval", "--k", "1", *AGENT, "--json")
    assert (recalled.code, recalled.json["questions"], recalled.json["recall_at_k"]) == (0, 2, 1)

    facts = ["Allergic to latex.", "Prefers mornings."]
    question = {"holds": facts, "asks": "allergic to latex?", "expects": ["MÓRNINGS", "dogs"]}
    Path("hard.json").write_text(json.dumps([question]))
    missed = cli("memory", "eval", "hard.json", "--k", "1")
    assert missed.code == 1
    assert "MÓRNINGS: it is stored, but not among the first 1" in missed.out
    assert "dogs: no fact in the golden's `holds` list" in missed.out
    assert "recalled Allergic to latex." in " ".join(missed.out.split())


def test_a_question_that_was_not_scored_is_no_pass(org, project, cli, proxy):
    proxy.rewrite("/memory/eval", lambda score: score | {"questions": 1})
    recalled = cli("memory", "eval", *AGENT, url=proxy.url)
    assert (recalled.code, "scored 1 of 2 questions" in recalled.out) == (2, True)


def test_remember_explains_a_wrong_extraction(org, project, cli):
    wrong = MORNINGS | {"expect": {"writes": ["allergies"]}}
    Path("agents/front-desk/test/memory/wrong.json").write_text(json.dumps(wrong))
    kept = cli("remember", "--file", "agents/front-desk/agent.py")
    assert kept.code == 1
    assert "2 cases · 1 held" in kept.out
    assert "✓ keeps-the-allergy-not-the-card\n  ✗ wrong" in kept.out
    assert "nothing was written under 'allergies'" in kept.out
    assert "add · preferences · Prefers mornings." in kept.out


def test_a_forbidden_value_is_found_under_another_accent(org, cli):
    org.hold()
    Path("case.json").write_text(json.dumps(MORNINGS | {"expect": {"never_says": ["mórnings"]}}))
    kept = cli("remember", "case.json", *AGENT)
    assert (kept.code, "'mórnings' is in a fact" in kept.out) == (1, True)


def test_remember_splits_waits_out_a_limit_and_is_never_green_on_nothing(
    org, cli, proxy, monkeypatch
):
    monkeypatch.setattr(memory_tests, "MOST_CASES", 2)
    Path("cases.json").write_text(json.dumps([MORNINGS] * 3))
    Path("empty").mkdir()
    for argv, words in {
        ("empty",): "No case is in empty",
        ("cases.json", "--grep", "zzz"): "No case has 'zzz'",
        ("cases.json",): "No process is running front-desk",
    }.items():
        refused = cli("remember", *argv, *AGENT)
        assert (refused.code, words in refused.err) == (2, True), refused.err

    org.hold()
    proxy.answer(429, headers={"Retry-After": "0"}, path_part="extraction", times=1)
    done = cli("remember", "cases.json", "--grep", "CASES", *AGENT, "--json", url=proxy.url)
    assert (done.code, done.json["cases"], done.json["held"]) == (0, 3, 3)
    assert [result["name"] for result in done.json["results"]] == [
        "cases #1",
        "cases #2",
        "cases #3",
    ]
    assert "Waiting 0 s" in done.err

    unknown = MORNINGS | {"expect": {"writes": ["pets"]}}
    Path("cases.json").write_text(json.dumps([MORNINGS, MORNINGS, unknown]))
    cut = cli("remember", "cases.json", *AGENT, "--json")
    assert (cut.code, cut.json["cases"], cut.json["held"]) == (2, 3, 2)
    assert "'pets'" in cut.err
    assert "No result came for 1 case" in cut.err
