"""Diagnosing, fixing and deciding a group at a time."""

from pathlib import Path

from tests.support import lines
from tests.support.pilot import open_app

SETTINGS = "/v1/agents/front-desk/settings"


def waiting(org):
    return [case["golden"]["turns"][0]["say"] for case in org.cases("pending")]


async def test_diagnose_then_apply_writes_a_version_and_keeps_the_knowledge(org):
    org.case(lines.GROUNDED)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": "Ask before booking.", "language": "es"}})
    async with open_app(org) as user:
        await user.press("2", "s")
        await user.sees("There is no setting to apply")
        user.app.clear_notifications()  # the notice covers the button
        await user.click("Diagnose (1 eval)")
        await user.sees("setting in knowledge")
        await user.press("s")
        await user.sees("- Ask before booking.", "+ A cleaning costs 60 euros.")
        await user.press("enter")
        await user.sees("saved as v2 of your sandbox corner")
        await user.press("m")
        await user.sees("Saved the persona")
    settings = org.api()("GET", SETTINGS)
    knowledge = "Ask before booking.\nA cleaning costs 60 euros."
    assert settings["yours"]["config"] == {"knowledge": knowledge, "language": "es"}
    assert (settings["team"]["version"], settings["production"]["version"]) == (1, 1)


async def test_each_other_kind_of_diagnosis_leads_to_its_step(org, model):
    consent, *_ = map(org.case, (lines.CONSENT, lines.DISCLOSED, lines.NEVER_STUMPED))
    async with open_app(org) as user:
        await user.press("2")
        model.fail("diagnosis")
        await user.press("i")
        await user.sees("The gateway failed")
        model.restore()
        for step, button in (
            ("no fault of the agent's", "f Next: dismiss"),
            ("lacks a fact", "f Next: apply"),
            ("in the code", "f Next: edit the code"),
        ):
            await user.press("i")
            await user.sees(step)
            assert button in user.suggested
            await user.press("j")
        await user.press("b")
        await user.sees("paste it into your assistant")
        await user.press("s")
        [saved] = Path(".pinecall/briefs").iterdir()
        assert saved.read_text() == user.app.clipboard
    for words in ("ask before booking", "book_visit(slot=", f"test --case {consent['name']}"):
        assert words in saved.read_text()


async def test_a_case_that_joins_after_approve_all_still_waits(org):
    org.case(lines.PROMISES)
    org.case(lines.GROUNDED)
    org.case(lines.SPANISH)
    async with open_app(org, config={"undo_seconds": 300}) as user:
        await user.press("2")
        await user.sees("Open 2", "“Una limpieza cuesta 45 euros.”")
        await user.press("a")
        await user.sees("2 cases approved")
        assert "promises" in user.cursor_row
        await user.press("u")
        assert "grounded" in user.cursor_row
        await user.press("a")
        org.case("And the price of a filling?")
        await user.sees("Open 2")
        assert "promises" in user.cursor_row
    assert waiting(org) == ["And the price of a filling?", lines.PROMISES]


async def test_the_judges_mistake_leaves_a_case_that_another_judge_broke(org):
    org.case(*lines.TWO_JUDGES)
    org.case(lines.GROUNDED)
    async with open_app(org) as user:
        await user.press("2", "w")
        await user.sees("1 of 2 cases")
        await user.press("enter")
        await user.sees("1 left waiting")
        await user.has_sent_everything()
        await user.press("enter")
        await user.sees("[1 Cases]", "group:grp_", "Waiting 1]")
    assert waiting(org) == [lines.TWO_JUDGES[0]]


async def test_without_the_calls_the_groups_own_route_is_offered(org):
    org.case(*lines.TWO_JUDGES)
    org.case(lines.GROUNDED)
    async with open_app(org, key=org.qa) as user:
        await user.press("2", "i")
        await user.sees("setting in knowledge")
        await user.press("s")
        await user.sees("lacks the pipeline or words permission")
        await user.press("w")
        await user.sees("It labels grounded as wrong on 2 calls")
        await user.press("enter")
        await user.sees("1 case dismissed", "1 left waiting")
    assert waiting(org) == [lines.TWO_JUDGES[0]]


async def test_after_a_late_undo_the_judges_next_case_joins_the_diagnosed_row(org):
    org.api()("POST", f"/v1/evals/groups/{org.case()['group']}/propose")
    async with open_app(org) as user:
        await user.sees("Waiting 1/50")
        await user.press("asterisk", "a")
        await user.has_sent_everything()
        await user.press("u")
        await user.has_sent_everything()
        org.case(lines.SPANISH)
        await user.press("2")
        await user.sees("Open 1]", "Closed 0", "2 grounded", "setting in knowledge", "2 cases")
        await user.press("enter")
        await user.sees("[1 Cases]", "Waiting 2]")


async def test_f_leads_from_a_case_through_each_step(org):
    org.case(lines.GROUNDED)
    async with open_app(org, size=(80, 24)) as user:
        await user.sees("Waiting 1/50")
        await user.press("f")
        await user.sees("Diagnose?", "costs one eval")
        assert org.groups()[0]["proposal"] is None
        await user.press("enter")
        await user.sees("[diagnosed]")
        await user.press("f")
        await user.sees("+ A cleaning costs 60 euros.")
        await user.press("enter")
        await user.sees("[changed]")
        await user.press("f")
        await user.sees("v starts it")
        await user.press("escape", "P")
        await user.sees("Push your corner to the team's corner?")
        await user.press("enter")
        await user.sees("[with the team]", "Next: ship")
        await user.press("escape")
        await user.sees("[1 Cases]")
    assert org.api()("GET", SETTINGS)["team"]["note"] == f"case {org.groups()[0]['id']}"


async def test_f_does_not_apply_a_fix_that_a_colleague_has_just_handed_over(org):
    group = org.case(lines.GROUNDED)["group"]
    org.api()("POST", f"/v1/evals/groups/{group}/propose")
    async with open_app(org) as user:
        await user.press("2")
        await user.sees("Next: apply")
        user.app.screen.board.stop_watching()
        fix = {"config": {"knowledge": "Cleanings: 60."}, "team": True, "note": f"case {group}"}
        org.api(org.developer)("PUT", SETTINGS, fix)
        await user.press("f")
        await user.sees("Its stage is now “with the team”", "since v2, by Ben")
