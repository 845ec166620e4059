"""The list of cases, offline: its marks, columns, order and filters."""

from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.store import seen
from tests.support.pilot import run_app
from tests.support.sessions import made_case, offline_session


def unseen_marks(user):
    return sum("•" in row[:4] for row in user.rows)


async def test_a_case_is_marked_until_the_cursor_has_been_on_it():
    session = offline_session(*map(made_case, range(4)))
    async with run_app(LaunchOptions(session)) as user:
        await user.until(lambda: unseen_marks(user) == 3)
        await user.press("j", "k")
        assert unseen_marks(user) == 2
        await user.press("?")
        await user.sees("• You have not looked at it yet")
        assert seen.last_looked(session.store) is None
    assert [case.id for case in seen.unseen_cases(session.store)] == ["case_1", "case_0"]
    assert seen.last_looked(session.store)
