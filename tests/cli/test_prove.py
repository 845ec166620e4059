"""`prove`, on the real gateway."""

from tests.support import lines

SETTINGS = "/v1/agents/front-desk/settings"


def answers(outcome):
    found = [outcome.json[name]["answer"] for name in ("reproduced", "fixed", "broke_others")]
    return (*found, outcome.code)


def sides(outcome, kind):
    return {
        trial["name"]: tuple(trial[side] and trial[side]["outcome"] for side in ("before", "after"))
        for trial in outcome.json[kind]
    }


def test_only_what_held_before_counts_against_the_fix(cli, org):
    price, consent, promises = map(org.case, (lines.GROUNDED, lines.CONSENT, lines.PROMISES))
    for case in (consent, promises):
        org.decide(case, "approved")
    org.hold(org.admin)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": lines.CURES["consent"]}})
    cli("cases", "propose", price["group"])
    cli("cases", "apply", price["group"], "--replace")

    proof = cli("prove", price["group"], "--json")
    assert answers(proof) == ("yes", "yes", "yes", 1)
    assert sides(proof, "others") == {
        consent["name"]: ("held", "broken"),
        promises["name"]: ("broken", "broken"),
    }
    assert [trial["name"] for trial in proof.json["others"] if trial["regression"]] == [
        consent["name"]
    ]

    # Now the newest version mends consent alone: the price held without it.
    both = f"{lines.CURES['consent']} {lines.CURES['grounded']}"
    org.api()("PUT", SETTINGS, {"config": {"knowledge": both}})
    shown = cli("prove", consent["name"])
    assert shown.code == 0
    assert "0 of 1 held after; 1 already broken" in shown.out
    assert "agent push --team" in shown.out


def test_a_model_that_times_out_proves_nothing(cli, org):
    price = org.case()
    org.hold(org.admin)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": "We open at nine."}})
    assert cli("agent", "set", "--agent", "front-desk", "--llm-timeout", "0.001").code == 0
    proof = cli("prove", price["name"], "--json")
    assert (proof.code, sides(proof, "cases")) == (2, {price["name"]: ("broken", "model outage")})


def test_a_corners_only_version_gets_a_before_and_an_outage_is_no_answer(cli, org, model):
    price = org.case()
    config = {"knowledge": lines.CURES["grounded"]}
    org.api()("PUT", SETTINGS, {"config": config, "note": "by hand"})
    org.hold(org.admin)
    model.fail("agent")
    assert answers(proof := cli("prove", price["name"], "--json")) == (
        "unknown",
        "unknown",
        "no",
        2,
    )
    assert "two versions were saved" in proof.json["notes"][0]
    model.restore()

    proof = cli("prove", price["name"], "--json")
    assert answers(proof) == ("yes", "yes", "no", 0)
    yours = org.api()("GET", SETTINGS)["yours"]
    assert (yours["version"], yours["note"], yours["config"]) == (3, "by hand", config)

    org.api()("PUT", SETTINGS, {"config": config | {"greeting": {"say": "Hello."}}})
    cli("cases", "propose", price["group"])
    assert answers(cli("prove", price["name"], "--json")) == ("no", "unknown", "no", 1)


def test_a_fix_in_the_code_is_set_against_recorded_runs(cli, org, project):
    case = org.case(lines.CONSENT)
    goldens = project / "agents/front-desk/test/goldens"
    for name in ("books-after-a-yes", "promises-no-call", "waits-for-a-yes"):
        (goldens / f"{name}.json").unlink()
    unrecorded = cli("prove", case["name"])
    assert unrecorded.code == 2
    assert "not reproduced: nothing recorded" in unrecorded.out
    assert f"test --case {case['name']}" in unrecorded.out

    assert cli("test", "--case", case["name"]).code == 1
    source = project / "agents/front-desk/agent.py"
    source.write_text(source.read_text().replace("Be brief,", "Ask before booking. Be brief,"))
    proof = cli("prove", case["name"], "--json")
    assert answers(proof) == ("yes", "yes", "unknown", 2)
    assert proof.json["fix"] == "code"
    assert sides(proof, "others") == {
        "invents-no-price": ("nothing recorded", "broken"),
        "says-goodbye": (None, "held"),
    }

    (goldens / "invents-no-price.json").unlink()
    shown = cli("prove", case["group"])
    assert shown.code == 0
    assert f"the recorded {proof.json['cases'][0]['before']['run']}" in shown.out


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
