"""`prove`, on the real gateway."""

import json
import shlex
import shutil

from pinecall_tui.cli import output
from pinecall_tui.core.text import REPORT_MARK
from tests.support import lines
from tests.support.agent_code import edit_agent
from tests.support.repositories import new_repository, own_git_settings  # noqa: F401

SETTINGS = "/v1/agents/front-desk/settings"
CURE = lines.CURES["grounded"]


def answers(outcome):
    found = [outcome.json[name]["answer"] for name in ("reproduced", "fixed", "broke_others")]
    return (*found, outcome.code)


def blames(outcome):
    return {(found["name"], found["check"]): found["blame"] for found in outcome.json["suspects"]}


def know(org, *knowledge):
    org.api()("PUT", SETTINGS, {"config": {"knowledge": "\n".join(knowledge)}})


def keep_goldens(project, *names):
    for path in project.glob("agents/front-desk/test/goldens/*.json"):
        if path.stem not in names:
            path.unlink()


def edit_prompt(project, words):
    source = project / "agents/front-desk/agent.py"
    source.write_text(source.read_text().replace("Be brief,", f"{words} Be brief,"))


def test_a_code_fix_is_proven_with_no_run_made_beforehand(cli, org, project, tmp_path):
    case = org.case(lines.CONSENT)
    keep_goldens(project, "says-goodbye")
    new_repository(project)
    edit_prompt(project, lines.CURES["consent"])
    report = tmp_path / "proof.md"

    proof = cli("prove", case["group"], "--json", "--markdown", str(report))
    assert answers(proof) == ("yes", "yes", "no", 0)
    assert (proof.json["fix"], proof.json["before_version"]) == ("code", None)
    assert (proof.json["pairs"]["total"], proof.json["plays"]) == (5, 11)
    assert "consent" in proof.json["cases"][0]["before"]["reasons"][-1]
    assert report.read_text().startswith("## ✅ Proven: `consent on front-desk`")
    assert report.read_text().endswith(f"{REPORT_MARK}\n")


def break_the_agenda(project):
    edit_agent(project, "AGENDA.get(", "AGENDA.got(")


def test_a_change_that_only_breaks_a_tool_proves_nothing(cli, org, project):
    case = org.case(lines.CONSENT)
    keep_goldens(project)
    new_repository(project)
    break_the_agenda(project)

    proof = cli("prove", case["group"], "--json", "--approve")
    assert (proof.code, proof.json["fixed"]["answer"]) == (2, "unknown")
    assert "a tool failed (free_slots" in proof.json["interruption"]
    assert org.cases("pending") == [case]


def test_a_tool_that_fails_on_both_sides_does_not_block_a_proof(cli, org, project):
    case = org.case("Anything on Thursday?", lines.GROUNDED)
    keep_goldens(project)
    break_the_agenda(project)
    new_repository(project)
    know(org, CURE)

    assert answers(cli("prove", case["group"], "--json")) == ("yes", "yes", "no", 0)


def test_a_second_try_does_not_hide_what_the_first_broke(cli, org, project):
    case = org.case()
    keep_goldens(project, "books-after-a-yes")
    new_repository(project)
    know(org, lines.TEMPTING_FIX)
    know(org, lines.TEMPTING_FIX, CURE)

    proof = cli("prove", case["group"], "--json", "--approve")
    assert answers(proof) == ("yes", "yes", "yes", 1)
    assert (proof.json["fix"], proof.json["others"][0]["regression"]) == ("settings", True)
    assert (proof.json["approved"], org.cases("pending")) == ([], [case])


def test_a_code_edit_that_newly_breaks_a_check_of_a_red_golden_is_blamed(cli, org, project):
    case = org.case()
    keep_goldens(project)
    turns = [{"say": "Anything on Thursday?"}, {"say": "Yes, please."}]
    expect = {"tools": ["book_visit"], "says": ["Never said"]}
    golden = project / "agents/front-desk/test/goldens/books.json"
    golden.write_text(json.dumps({"name": "books", "turns": turns, "expect": expect}))
    new_repository(project)
    know(org, CURE)
    edit_prompt(project, lines.TEMPTING_FIX)

    proof = cli("prove", case["group"], "--json")
    assert (answers(proof), proof.json["fix"]) == (("yes", "yes", "yes", 1), "both")
    assert blames(proof) == {("books", "says"): "already broken", ("books", "tools"): "regression"}


def test_a_change_cannot_hide_a_break_by_weakening_or_removing_goldens(cli, org, project):
    case = org.case()
    keep_goldens(project, "books-after-a-yes", "says-goodbye")
    new_repository(project)
    know(org, lines.TEMPTING_FIX)
    keep_goldens(project, "books-after-a-yes")
    weak = {"turns": [{"say": "Hi"}], "expect": {"not_tools": ["book_visit"]}}
    (project / "agents/front-desk/test/goldens/books-after-a-yes.json").write_text(json.dumps(weak))

    proof = cli("prove", case["group"], "--json")
    assert answers(proof) == ("yes", "yes", "yes", 1)
    assert {other["name"]: other["regression"] for other in proof.json["others"]} == {
        "books-after-a-yes": False,
        "books-after-a-yes (at the base)": True,
        "says-goodbye (at the base)": False,
    }
    assert any("books-after-a-yes and says-goodbye" in note for note in proof.json["notes"])


def test_a_code_fix_with_no_git_is_told_the_cause(cli, org, project):
    case = org.case()
    shutil.rmtree(project / ".git")
    edit_prompt(project, CURE)
    proof = cli("prove", case["group"], "--json")
    assert (proof.code, proof.json["plays"]) == (2, 0)
    assert "since the project is not in a git repository" in proof.json["next"]
    assert "--base" not in proof.json["next"]


def test_ctrl_c_prints_the_counts_so_far(cli, org, monkeypatch):
    case = org.case()
    org.hold(org.admin)
    know(org, CURE)

    def interrupt(words):
        if "cases after" in words:
            raise KeyboardInterrupt

    monkeypatch.setattr(output, "progress", interrupt)
    stopped = cli("prove", case["group"], "--max-plays", "2")
    assert stopped.code == 130
    assert "Was it reproduced?       yes      2 of 2 plays broke before" in stopped.out
    assert "Is it fixed?             unknown  not played" in stopped.out
    assert "Prove it again: it continues" in stopped.out


def test_min_held_proves_a_fix_whose_check_still_breaks_now_and_then(cli, org, model, monkeypatch):
    case = org.case()
    org.hold(org.admin)
    know(org, "We open at nine.")

    def break_seldom_after(words):
        if "cases after" in words and not is_after:
            is_after.append(model.luck(grounded=0.2, seed=14))
        elif "cases before" in words and is_after:
            is_after.clear()
            model.luck()

    is_after = []
    monkeypatch.setattr(output, "progress", break_seldom_after)
    proof = cli("prove", case["group"], "--json", "--min-held", "0.8")
    assert answers(proof) == ("yes", "yes", "no", 0)
    assert (proof.json["rates"]["after"]["broken"], proof.json["pairs"]["total"]) == (1, 6)
    assert cli("prove", case["group"]).code == 1


def test_asking_again_continues_and_approving_leaves_a_newcomer_waiting(cli, org, model):
    case = org.case()
    org.hold(org.admin)
    know(org, CURE)
    model.luck(grounded=0.5, seed=15)
    capped = cli("prove", case["group"], "--json", "--max-plays", "3")
    assert answers(capped) == ("yes", "unknown", "no", 2)
    assert f"about {capped.json['more_plays']} more plays" in capped.json["next"]

    # Another version with the same content is the same change.
    know(org, "We open at nine.")
    know(org, CURE)
    shown = cli("prove", case["group"])
    assert shown.code == 0
    assert "5 of 7 plays broke before" in shown.out
    assert "6 of them from earlier" in shown.out

    model.luck()
    know(org, "We open at nine.")
    newcomer = org.case(lines.SPANISH)
    know(org, CURE)
    [approving] = [row for row in shown.out.splitlines() if "--approve" in row]
    approved = cli(*shlex.split(approving)[1:], "--json").json
    assert (approved["approved"], approved["new_plays"]) == ([case["name"]], 0)
    assert org.cases("pending") == [newcomer]


def test_a_golden_that_cannot_be_checked_is_named_before_anything_is_played(cli, org, project):
    case = org.case()
    know(org, CURE)
    golden = project / "agents/front-desk/test/goldens/new.json"
    for expect, words in (({}, "checks nothing"), ({"tools": ["book_vist"]}, "book_vist")):
        golden.write_text(json.dumps({"name": "new", "turns": [{"say": "Hi"}], "expect": expect}))
        refused = cli("prove", case["name"])
        assert (refused.code, "new.json" in refused.err, words in refused.err) == (2, True, True)
    assert org.api()("GET", "/v1/evals/runs")["runs"] == []


def test_without_a_process_of_ones_own_nothing_is_played(cli, org):
    name = org.case()["name"]
    refusals = {"No process is running": cli("prove", name)}
    org.hold()
    refusals |= {
        "the team's process": cli("prove", name),
        "--prod": cli("prove", name, "--prod"),
        "a person's key": cli("prove", name, key=org.sandbox_token),
        "No case is named": cli("prove", "nope"),
    }
    for words, outcome in refusals.items():
        assert (outcome.code, words in outcome.err) == (2, True), outcome.err
    assert org.api()("GET", "/v1/evals/runs")["runs"] == []
