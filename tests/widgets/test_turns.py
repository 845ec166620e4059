"""The turn cursor, and following the end of a call that grows."""

from textual.app import App

from pinecall_tui.views.lines import Line, line
from pinecall_tui.widgets import turns
from pinecall_tui.widgets.turns import TurnPage
from tests.support.pilot import User


def turn_lines(count):
    return [Line(((f"turn {seq}.", "plain"),), seq=seq) for seq in range(1, count + 1)]


class Alone(App):
    crash = None

    def compose(self):
        self.page = TurnPage()
        yield self.page


async def test_it_follows_the_end_until_the_user_leaves_it_and_wraps_only_what_is_new(monkeypatch):
    wrapped, wrap = [], turns.wrap
    monkeypatch.setattr(
        turns, "wrap", lambda turn, width: wrapped.append(turn) or wrap(turn, width)
    )
    async with Alone().run_test(size=(40, 8)) as pilot:
        user, page = User(pilot.app, pilot), pilot.app.page
        page.follows_end = True
        page.show(turn_lines(50))
        await user.sees("▌turn 50.")
        wrapped.clear()
        page.show(turn_lines(51))
        await user.sees("▌turn 51.")
        assert [turn.seq for turn in wrapped] == [51]

        await user.press("k")
        page.show(turn_lines(70))
        await user.sees("▌turn 50.")
        assert "turn 70." not in user.words
        await user.press("G")
        page.show(turn_lines(90))
        await user.sees("▌turn 90.")
        page.on_mouse_scroll_up()
        page.show(turn_lines(99))
        await user.sees("▌turn 87.")


async def test_every_row_is_reached_by_j_and_k_however_tall_a_turn_is():
    tall = Line((("\n".join(f"row {at}." for at in range(9)), "plain"),), seq=7)
    lines = [line("the head"), *turn_lines(2), tall, *[line("filler")] * 6, line("the tail")]
    async with Alone().run_test(size=(40, 8)) as pilot:
        user = User(pilot.app, pilot)
        pilot.app.page.show(lines)
        await user.sees("the head", "▌turn 1.")
        await user.press("j", "j")
        await user.sees("▌row 0.")
        await user.press(*"jjj")
        await user.sees("▌row 8.")
        await user.press(*"j" * 7)
        await user.sees("the tail")
        await user.press(*"k" * 13)
        await user.sees("the head", "▌turn 1.")
