"""Two runs, and a case beside its replay, on screen."""

from pinecall_tui.actions.runs.suite import of_case
from pinecall_tui.models.cases.case import Case
from pinecall_tui.screens.goldens.diff_screen import show_diff, show_replay
from pinecall_tui.store.erasure import drop_calls
from tests.support import lines
from tests.support.made_runs import play_a_fix, play_suite
from tests.support.pilot import open_app
from tests.support.sessions import session_at


def panes(user):
    """Without the top bars, and the line that names this machine."""
    return "\n".join(user.still().splitlines()[2:-2])


async def test_a_flipped_cell_shows_both_transcripts_and_the_line_that_changed(org, snapshot):
    case, session = Case.from_wire(org.case()), session_at(org.url, org.admin)
    before, after = play_a_fix(org, session)
    replay = play_suite(session, of_case(session, case))
    # As for another client's run: the screen has to fetch these.
    drop_calls(session.store, [played["call"] for played in before.parts[0]["calls"]])
    cure = f"+ {lines.CURES['grounded']}"
    async with open_app(org, size=(80, 24)) as user:
        show_diff(user.context, before, after)
        await user.sees(cure, "45 euros", "With your settings v1, then your settings v2")
        assert panes(user) == snapshot(name="80x24")
        await user.press("j")
        await user.sees("Thanks, bye.", cure)
        await user.press("escape")

        show_replay(user.context, case, replay)
        await user.sees("Original call", "Replay ✓ held", cure, "agent A cleaning costs 45")
        await user.pilot.resize_terminal(120, 36)
        await user.until(lambda: user.app.screen.page.region.right == 120)
        await user.sees("Original call", "Replay ✓ held")
        org.api()("DELETE", f"/v1/evals/cases/{case.id}")
        await user.sees("Nothing was played that could be compared")

    async with open_app(org, key=org.developer) as user:
        show_diff(user.context, before, after)
        await user.sees("▲ fixed price", "No prompt to compare", "colleague's sandbox corner")
