import pytest

from pinecall_tui.models.ship.verdict import JudgeCounts
from pinecall_tui.models.two_rates import Count
from pinecall_tui.views.ship.judges import interval_bar
from pinecall_tui.views.ship.report import count_words


@pytest.mark.parametrize(
    ("control", "candidate", "bar"),
    [
        (Count(20, 100), Count(9, 10), "···─○──·····━━━━━━●━━"),
        (Count(50, 100), Count(5, 10), "·····━━━══◉══━━━·····"),
        (Count(0, 100), Count(0, 0), "○─···················"),
    ],
)
def test_both_sides_are_drawn_on_one_scale(control, candidate, bar):
    spans = interval_bar(JudgeCounts("consent", control, candidate), len(bar))
    assert "".join(text for text, _ in spans) == bar


def test_a_rate_reads_100_percent_only_when_nothing_broke():
    assert count_words(Count(999, 1000)).startswith("999/1000 99% ")
    assert count_words(Count(1000, 1000)).startswith("1000/1000 100% ")
