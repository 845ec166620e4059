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
    assert seen.unseen_ids(session.store) == {"case_1", "case_0"}
    assert seen.last_looked(session.store)


def judges_listed(user):
    names = ("consent", "grounded", "promises")
    return [name for row in user.rows for name in names if name in row[:20]]


async def test_sorted_by_judge_a_decision_takes_the_row_under_the_cursor_and_moves_down():
    judges = ["grounded", "promises", "consent", "grounded"]
    cases = [made_case(number, judge=judge) for number, judge in enumerate(judges)]
    async with run_app(LaunchOptions(offline_session(*cases, undo_seconds=300))) as user:
        await user.sees("JUDGE WHAT BROKE AGE▲")
        await user.press(">")
        await user.sees("JUDGE▲")
        assert judges_listed(user) == ["consent", "grounded", "grounded", "promises"]
        await user.press("j", "a", "a")
        assert [made.case_id for made in user.context.inbox.decisions] == ["case_3", "case_0"]
        assert "promises" in user.cursor_row
        await user.press("u", "<")
        assert judges_listed(user) == ["promises", "grounded", "consent"]


async def test_a_mistyped_filter_is_named_and_leaves_nothing_to_decide():
    async with run_app(LaunchOptions(offline_session(made_case(1)))) as user:
        await user.press("/")
        await user.type("jugde:grounded")
        await user.sees("jugde: is not a filter. Did you mean judge:?")
        await user.press("enter", "a")
        assert user.context.inbox.decisions == []
        await user.press("escape", "/")
        await user.type("judge:gronded")
        await user.sees("No known judge is named gronded.", "grounded?")


async def test_the_list_takes_the_width_that_its_rows_need():
    widths = []
    for reason in ("Short.", "Long enough to need more room. " * 9):
        case = made_case(1, broke=[{"judge": "grounded", "reason": reason}])
        async with run_app(LaunchOptions(offline_session(case)), size=(200, 30)) as user:
            await user.sees("WHAT BROKE")
            widths.append(user.app.screen.rows.outer_size.width)
    assert widths == [56, 94]
