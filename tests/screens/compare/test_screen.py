"""Marking any two cells or simulations, and sharing what a screen shows."""

from tests.support import lines
from tests.support.made_runs import play_a_fix
from tests.support.pilot import open_app
from tests.support.sessions import session_at


def row_with(user, *words):
    return any(all(word in row for word in words) for row in user.rows)


async def test_two_cells_of_one_run_or_of_two_open_side_by_side(org):
    before, after = play_a_fix(org, session_at(org.url, org.admin))
    async with open_app(org, size=(80, 24)) as user:
        await user.press("3")
        await user.sees("Runs 2")
        await user.press("enter", "j", "space")
        await user.sees("● ✓ held", "1 cell is marked")
        await user.press("D")
        await user.sees("Mark one cell, then move")
        await user.press("k", "D")
        await user.until(lambda: row_with(user, "caller How much", "caller Thanks, bye."))

        await user.press("escape", "j", "escape", "j", "enter", "D")
        await user.sees(f"price · {after.id} price · {before.id}", "✓ held ✗ broken", "45")
        await user.press("M", "y")
        await user.sees("Copied the two calls as Markdown.")
        assert "| ≠ **agent** `A cleaning costs 45" in user.app.clipboard


async def test_two_simulations_open_side_by_side(org):
    org.hold(org.admin)
    org.simulated_case()
    org.simulated_case(lines.CONSENT, "hasty")
    async with open_app(org, size=(80, 24), agent="front-desk") as user:
        await user.press("4")
        await user.sees("hasty", "price-checker")
        await user.press("space", "j", "space")
        await user.sees("2 simulations are marked")
        assert sum("● ✗ broke" in row for row in user.rows) == 2
        await user.press("D")
        await user.until(lambda: row_with(user, "✗ consent", "✗ grounded"))
        assert row_with(user, "hasty · call_", "price-checker · call_")


async def test_one_key_shares_a_case_a_group_and_a_call(org, tmp_path):
    case = org.case()
    async with open_app(org, project=tmp_path) as user:
        for key, shows, what in (
            ("1", "45", "case"),
            ("2", "Open 1", "group"),
            ("5", "All 1", "call"),
        ):
            await user.press(key)
            await user.sees(shows)
            await user.press("M", "y")
            await user.sees(f"Copied the {what} as Markdown.")
            assert f"| caller | `{lines.GROUNDED}` |" in user.app.clipboard
        await user.press("1", "M", "s")
        await user.sees("Saved as .pinecall/shared/")
        (saved,) = (tmp_path / ".pinecall" / "shared").iterdir()
        assert saved.read_text().startswith(f"# Case `{case['name']}`")
        org.api()("DELETE", f"/v1/evals/cases/{case['id']}")
        await user.until(lambda: not saved.exists())
