"""From a group to a proven fix, by keys alone."""

import re

from pinecall_tui.screens.groups import proof_screen
from tests.support import lines
from tests.support.pilot import open_app

SETTINGS = "/v1/agents/front-desk/settings"


def suggested(user):
    [button] = [
        button for button in user.app.screen.query("KeyButton") if button.variant == "primary"
    ]
    return button.label.plain


async def test_diagnose_apply_prove_approve_and_push(org, project, model, snapshot):
    org.case(lines.GROUNDED)
    org.case(lines.SPANISH)
    for name in ("books-after-a-yes", "waits-for-a-yes", "says-goodbye"):
        (project / f"agents/front-desk/test/goldens/{name}.json").unlink()
    async with open_app(org, size=(80, 24)) as user:
        await user.press("2")
        await user.sees(lines.SPANISH)
        await user.press("i")
        await user.sees("setting in knowledge")
        await user.press("s")
        await user.sees("+ A cleaning costs 60 euros.")
        await user.press("enter")
        await user.sees("saved as v2")
        assert suggested(user) == "v Prove the fix"

        model.pause("agent")
        await user.press("v", "a")
        await user.sees("still playing")
        model.restore()
        await user.press("escape")
        await user.sees("✓ Proven: grounded on front-desk", seconds=60)
        user.app.clear_notifications()
        await user.press("v")
        await user.sees("Was it reproduced?")
        assert user.app.screen.why_not("approve") is None
        # The `a` that was refused during the proof decided nothing, then or later.
        assert (len(org.cases("pending")), user.context.inbox.decisions) == (2, [])
        assert re.sub(r"(?s)\A(.*?\n){2}", "", user.still(), count=1) == snapshot

        assert suggested(user) == "a Approve the proven"
        await user.press("a")
        await user.sees("2 cases approved")
        await user.has_sent_everything()
        assert suggested(user) == "P Hand to the team"
        await user.press("P")
        await user.sees("+ A cleaning costs 60 euros.")
        await user.press("enter")
        await user.until(lambda: org.api()("GET", SETTINGS)["team"]["version"] == 2)

        (project / "agents/front-desk/agent.py").touch()
        await user.press("P")
        await user.sees("Out of date", "This fix is not proven")
        await user.press("escape", "3")
        await user.sees("proof, before", "proof, after")
    assert [case["status"] for case in org.cases()] == ["approved"] * 2
    assert len(org.api()("GET", "/v1/evals/runs")["runs"]) == 4
    history = org.api()("GET", f"{SETTINGS}/history")["rows"]
    assert [row["config"] for row in history] == [{"knowledge": lines.CURES["grounded"]}, {}]


async def test_a_case_that_still_breaks_is_not_approved(org, monkeypatch):
    monkeypatch.setattr(proof_screen, "_SETTINGS_EVERY_S", 0.3)
    still_broken = org.case(*lines.TWO_JUDGES)
    org.case(lines.GROUNDED)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": lines.CURES["grounded"]}})
    async with open_app(org) as user:
        await user.press("2")
        await user.sees(lines.GROUNDED)
        await user.press("v")
        await user.sees("Could not be proven", "No process is running")
        await user.press("P")
        await user.sees("This fix is not proven")
        await user.press("escape")
        org.hold(org.admin)
        await user.press("v")
        await user.sees(
            "1 of 2 cases held after; 1 now held grounded, but still broke promises", seconds=60
        )
        await user.sees("✓ Proven")
        await user.press("a")
        await user.sees("1 other not proven")
        await user.has_sent_everything()

        def is_polled():
            return any("proof" in name for name in list(user.context._sync._reads._chores))

        assert is_polled()
        await user.press("escape", "1")
        await user.until(lambda: not is_polled())
        # The inbox's replay column must not fetch the new settings either.
        user.context._sync.drop("what replays played on")
        org.api()("PUT", SETTINGS, {"config": {"knowledge": "Closed."}})
        await user.press("2")
        await user.sees("Out of date")
        await user.until(lambda: not is_polled())
    assert [case["id"] for case in org.cases("pending")] == [still_broken["id"]]
