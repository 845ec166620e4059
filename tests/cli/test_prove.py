"""`prove`, on the real gateway."""

from tests.support import lines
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
