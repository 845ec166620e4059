"""A judge's held rate, day by day."""

from collections.abc import Sequence

from pinecall_tui.models.judges.drift import THRESHOLD, Rate
from pinecall_tui.models.series import WentLive
from pinecall_tui.models.today.moves import daily_counts
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views.chart import Chart, Threshold


def held_chart(
    judge: str, days: Sequence[Day], before: Rate | None, versions: Sequence[WentLive] = ()
) -> Chart:
    """Its threshold is the fall at which `drift` fails by default, in whole points."""
    floor = (int(before.percent) - THRESHOLD) / 100 if before else 0
    words = f"{THRESHOLD} points under its rate before"
    return Chart(
        "Held, day by day",
        [day["day"] for day in days],
        [held / judged if judged else None for held, judged in daily_counts(days, judge)],
        "{:.0%}".format,
        # The same for most judges, so that a steady one does not look as wild as a falling one.
        reaches=(0.5, 1),
        threshold=Threshold(floor, False, words) if floor > 0 else None,
        versions=versions,
    )
