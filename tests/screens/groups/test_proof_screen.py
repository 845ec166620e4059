"""From a group to a proven fix, by keys alone."""

import asyncio
from pathlib import Path

from tests.support import lines
from tests.support.pilot import open_app
from tests.support.repositories import commit, own_git_settings  # noqa: F401

SETTINGS = "/v1/agents/front-desk/settings"
PLAYS_S = 120


def runs_of(org):
    return org.api()("GET", "/v1/evals/runs")["runs"]


async def test_a_proof_is_priced_played_read_and_acted_on(org, project, model):
    org.case(lines.GROUNDED)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": lines.CURES["grounded"]}})
    for name in ("books-after-a-yes", "waits-for-a-yes"):
        (project / f"agents/front-desk/test/goldens/{name}.json").unlink()
    commit(project)
    async with open_app(org, size=(80, 24)) as user:
        await user.press("2")
        await user.sees("grounded · front-desk")
        await user.press("v")
        await user.sees("v starts it", "At most 30 plays of the 1 case on each side")
        assert runs_of(org) == []

        model.pause("agent")
        await user.press("v", "a")
        await user.sees("still playing", "◌ ◌ ◌ ◌ ◌", seconds=PLAYS_S)
        model.restore()
        await user.press("escape")
        await user.sees("✓ Proven: grounded on front-desk", seconds=PLAYS_S)
        user.app.clear_notifications()
        org.case(lines.SPANISH)
        await user.press("v")
        await user.sees("euros.” ✗ ✗ ✗ ✗ ✗ ✓ ✓ ✓ ✓ ✓ proven", "1 case joined the group since")

        await user.press("enter")
        await user.sees("Before ✗ broken After ✓ held", "play 1 of 5", "60 euros")
        await user.press("l")
        await user.sees("play 2 of 5")
        await user.press("escape", "question_mark")
        await user.sees("Marks", "✓ A play that held")
        await user.press("escape", "y")
        await user.sees("Copied the proof")
        await user.press("s")
        await user.sees("Saved as .pinecall/proofs/")
        [saved] = Path(".pinecall/proofs").iterdir()
        assert saved.read_text() == user.app.clipboard
        assert "Proven: `grounded on front-desk`" in user.app.clipboard

        assert user.suggested == "a Approve"
        await user.press("a")
        await user.sees("1 other not proven", "proven, approved")
        await user.has_sent_everything()
        assert user.suggested == "P Hand over"
        await user.press("P")
        await user.sees("+ A cleaning costs 60 euros.")
        await user.press("enter")
        await user.sees("Saved as v2 of the team's corner")
        # Only its proof tied this fix, which was made by hand, to the group.
        assert org.api()("GET", SETTINGS)["team"]["note"].endswith(
            f"(case {org.groups()[0]['id']})"
        )

        await user.press("3")
        await user.sees(f"▸ proof grounded on front-desk {len(runs_of(org))} runs")
        assert "proof, before" not in user.words
        await user.press("enter")
        await user.sees("▾ proof", "proof, before", "proof, after")
    assert [case["golden"]["turns"][0]["say"] for case in org.cases("pending")] == [lines.SPANISH]


async def test_a_stopped_proof_is_kept_continued_and_goes_out_of_date(org, model):
    org.case(lines.GROUNDED)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": lines.CURES["grounded"]}})
    async with open_app(org) as user:
        await user.press("2")
        await user.sees("grounded · front-desk")
        await user.press("v", "v")
        await user.sees("Could not be proven", "No process is running")
        org.hold(org.admin)
        model.pause("agent")
        await user.press("v")
        await user.sees("◌ ◌ ◌ ◌ ◌")
        await user.press("x")
        await user.sees("It was stopped.", "At most 30 plays")
        model.restore()
        await user.press("v")
        await user.sees("✓ Proven", seconds=PLAYS_S)
    played = len(runs_of(org))

    async with open_app(org) as user:
        await user.press("2")
        await user.sees("✓ Proven. v shows the proof.", "[proven]", "Next: hand over")
        await user.press("v")
        await user.sees("✗ ✗ ✗ ✗ ✗ ✓ ✓ ✓ ✓ ✓ proven")
        await user.press("v")
        await user.until(lambda: not user.app.screen.tracker.is_running)
        await user.sees("✓ Proven")

        org.api()("PUT", SETTINGS, {"config": {"knowledge": "Closed."}})
        await user.press("a")
        await user.sees("~ Out of date", "have changed. Press v to prove it again.")
        await user.until(lambda: not user.context.tasks)
        assert user.context.inbox.decisions == []
        await user.press("P")
        await user.sees("This fix is not proven")
        await user.press("escape", "escape")
        await user.sees("[changed]", "Next: prove")
    assert (len(runs_of(org)), org.cases("approved")) == (played, [])


async def test_advice_names_keys_and_the_options_raise_the_cap(cli, org):
    case = org.case(lines.GROUNDED)
    org.hold(org.admin)
    org.api()("PUT", SETTINGS, {"config": {"knowledge": lines.CURES["grounded"]}})
    await asyncio.to_thread(cli, "prove", case["group"], "--max-plays", "1")
    async with open_app(org) as user:
        await user.press("2")
        await user.sees("grounded · front-desk")
        await user.press("v")
        await user.sees("Press v to prove it again", "its cap with o.", "At most 1 play of")
        await user.press("o")
        await user.sees("Prove with options")
        await user.press("end", "x", "enter")
        await user.sees('Cap takes a whole number from 1 up, not "1x".')
        await user.press("backspace", "0", "enter")
        await user.sees("✓ Proven", seconds=PLAYS_S)
        assert user.app.screen.proof.max_plays == 10
