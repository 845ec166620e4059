"""The rule that gives a group its stage, on made-up versions and cases."""

from dataclasses import replace

import pytest

from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.groups.fix_notes import History, note_naming, without_naming
from pinecall_tui.models.groups.stages import Facts, ProofFacts, stage_from
from pinecall_tui.models.settings.versions import Canary, Version
from pinecall_tui.models.ship import notes as ship
from pinecall_tui.models.ship.status import Deploy
from tests.support.sessions import made_case

ID = "grp_grounded"
NAMED, FIX = f"case {ID}", ship.Fix("grounded", (ID,))
OLD = {"knowledge": "We open at 9."}
FIXED = {"knowledge": "We open at 9.\nA cleaning costs 60 euros."}
OTHER = {"knowledge": "We open at 9.\nPark behind the clinic."}
PROVEN = ProofFacts(150, is_proven=True, has_settings=True)
PROVEN_IN_CODE = replace(PROVEN, has_settings=False)
DEPLOY = Deploy("front-desk", 500, FIX, {}, None)
SHIPPING = [
    (OLD, ""),
    (FIXED, ship.candidate_note(1, FIX, "")),
    (OLD, "rollback to v1"),
]


def group(kind="setting", status="pending", proposed_at=110):
    proposal = {"cause": "It guesses.", "kind": kind, "where": "knowledge", "confidence": 0.9}
    row = {"id": ID, "agent": "front-desk", "judge": "grounded", "cause": "", "cases": 1}
    diagnosis = {"proposal": proposal | {"change": "A cleaning costs 60 euros."}} if kind else {}
    return Group.from_wire(
        row | {"status": status, "since": 100, "proposed_at": proposed_at} | diagnosis
    )


def history(*saves, at=200):
    """Oldest first. The first is from before the group."""
    versions = [
        Version(number, config, "Ana", note, at + number if number > 1 else 0)
        for number, (config, note) in enumerate(saves, 1)
    ][::-1]
    return History(versions, versions[:1])


def with_fix(*later):
    return history((OLD, ""), (FIXED, NAMED), *later)


def under_canary(share=10):
    control, candidate, _ = versions = history(*SHIPPING).versions
    live = [candidate, control] if share else [control]
    return {"production": History(versions, live), "canary": Canary(candidate, share, control)}


def promoted(verdict):
    return history(*SHIPPING, (FIXED, ship.promoted_note(2, verdict, FIX)))


def stage(of=None, cases=(), **facts):
    def cases_since(moment):
        return [case for case in cases if case.created_at >= moment]

    return stage_from(Facts(of or group(), 2000, cases_since=cases_since, **facts))


def place(of=None, cases=(), **facts):
    found = stage(of, cases, **facts)
    return f"{found.name}: {found.step}"


@pytest.mark.parametrize(
    ("of", "facts", "expected"),
    [
        (group(None), {}, "found: diagnose"),
        (group(), {}, "diagnosed: apply"),
        (group("none"), {}, "diagnosed: dismiss"),
        (group(status="dismissed"), {}, "diagnosed: none"),
        (group(), {"has_changed_code": True}, "diagnosed: apply"),
        (group(), {"yours": with_fix()}, "changed: prove"),
        (group(), {"yours": with_fix((FIXED | {"language": "es"}, ""))}, "changed: prove"),
        (group(), {"yours": with_fix((OLD, ""))}, "diagnosed: apply"),
        (group(), {"proof": replace(PROVEN, is_proven=False)}, "changed: prove"),
        (group(), {"yours": with_fix(), "proof": PROVEN}, "proven: hand over"),
        (group(), {"yours": with_fix(), "team": with_fix()}, "with the team: ship"),
        (group(), {"production": with_fix()}, "in production: approve"),
        (group(status="approved"), {"production": with_fix()}, "in production: none"),
        (group(), {"yours": with_fix(), "production": with_fix()}, "in production: hand over"),
        (group(), under_canary(), "in production: watch"),
        (group(), under_canary(share=0) | {"team": with_fix()}, "with the team: ship"),
        (group(), {"production": history(*SHIPPING), "team": with_fix()}, "with the team: ship"),
        (group(), {"production": promoted("not known")}, "in production: approve"),
        (group(status="approved"), {"production": promoted("better")}, "confirmed: none"),
        (group("code"), {}, "diagnosed: edit the code"),
        (group("code"), {"has_changed_code": True}, "changed: prove"),
        (group("code", "approved"), {"has_changed_code": True}, "diagnosed: edit the code"),
        (group("code"), {"proof": PROVEN_IN_CODE}, "proven: deploy"),
        (group("code"), {"deploy": DEPLOY}, "in production: watch"),
        (group("code"), {"deploy": replace(DEPLOY, verdict="better")}, "confirmed: approve"),
    ],
)
def test_each_stage_has_its_step(of, facts, expected):
    assert place(of, **facts) == expected


def test_a_proof_that_is_out_of_date_proves_nothing():
    stale = replace(PROVEN, is_out_of_date=True)
    assert place(yours=with_fix(), proof=stale) == "changed: prove"
    assert place(proof=stale) == "diagnosed: apply"
    long_ago = {"proof": replace(stale, has_same_before=False), "has_changed_code": True}
    assert not stage(group("code", "approved"), **long_ago).is_open
    merged = replace(PROVEN_IN_CODE, is_out_of_date=True, is_merged=True)
    assert place(group("code"), proof=merged) == "with the team: deploy"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (FIXED | {"greeting": "Hi"}, "with the team: ship"),
        ({"knowledge": "We open at 9.\nA cleaning costs 65 euros."}, "with the team: ship"),
        (OLD, "diagnosed: apply"),
        (OTHER, "diagnosed: apply"),
    ],
)
def test_the_team_has_a_fix_for_as_long_as_later_versions_keep_it(later, expected):
    assert place(team=with_fix((later, ""))) == expected


def test_what_was_pushed_beside_a_fix_does_not_stand_in_for_it():
    greeting = {"greeting": "Hi"}
    team = history((OLD, ""), (FIXED | greeting, NAMED), (OLD | greeting, ""))
    assert place(team=team) == "diagnosed: apply"


def test_the_same_change_counts_with_no_note_unless_it_was_there_before_the_fault():
    assert place(team=history((OLD, ""), (FIXED, ""))) == "with the team: ship"
    assert place(team=history((FIXED, ""))) == "diagnosed: apply"
    # With no production access, only its newest version is seen.
    newest = [Version(9, FIXED, set_at=300)]
    assert stage(team=with_fix(), production=History(newest, newest)).name == "in production"
    assert place(production=History(newest, newest)) == "diagnosed: apply"


@pytest.mark.parametrize(
    ("fields", "has_come_back"),
    [
        ({"source_version": 4}, True),
        ({"source_version": 2}, True),
        ({"source_version": 4, "status": "approved"}, True),
        ({"source_version": 1}, False),
        ({"source_version": 3}, False),
        ({"source_version": None}, False),
        ({"source_version": 4, "source_env": "sandbox"}, False),
        ({"source_version": 4, "status": "dismissed"}, False),
        ({"source_version": 4, "agent": "billing"}, False),
        ({"source_version": 4, "judge": "consent"}, False),
    ],
)
def test_only_that_judges_case_on_a_fixed_version_brings_it_back(fields, has_come_back):
    found = stage(cases=[made_case(1, **fields)], production=promoted("better"))
    assert found.name == ("came back" if has_come_back else "confirmed")


def test_what_follows_a_fault_that_came_back():
    case, out = made_case(1, source_version=2), {"team": with_fix(), "production": with_fix()}
    assert place(cases=[case], **under_canary()) == "came back: watch"
    assert place(cases=[case], yours=with_fix(), proof=PROVEN, **out) == "came back: diagnose"
    assert place(group(proposed_at=1500), [case], **out) == "diagnosed: apply"
    second = with_fix(({"knowledge": FIXED["knowledge"] + "\nNever guess."}, NAMED))
    assert place(cases=[case], yours=second, **out) == "changed: prove"
    assert place(cases=[case], production=second) == "in production: approve"

    elsewhere = stage(group(status="approved"), [replace(case, group="grp_new")], **out)
    assert (elsewhere.step, elsewhere.new_group) == ("see new group", "grp_new")
    assert elsewhere.is_open


def test_a_fix_in_the_code_comes_back_with_a_case_since_its_deploy():
    assert stage(group("code"), [made_case(1)], deploy=DEPLOY).name == "came back"
    later = replace(DEPLOY, deployed_at=1500)
    assert stage(group("code"), [made_case(1)], deploy=later).name == "in production"


def test_a_decided_group_stays_open_while_its_fix_has_a_step_left():
    approved = group(status="approved")
    assert not stage(approved).is_open
    assert stage(approved, team=with_fix()).is_open
    assert not stage(approved, production=with_fix()).is_open


def test_a_note_keeps_the_users_words_and_names_each_group_once():
    assert note_naming(["grp_1", "grp_2"]) == "case grp_1, grp_2"
    assert note_naming(["grp_1", "grp_2"], "for grp_1") == "for grp_1 (case grp_2)"
    assert without_naming("prices (case grp_1, grp_2)") == "prices"
