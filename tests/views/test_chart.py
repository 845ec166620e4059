import random
from datetime import date, timedelta

from pinecall_tui.models.series import WentLive
from pinecall_tui.views.chart import LEAST_HEIGHT, Chart, Threshold, chart_lines
from pinecall_tui.views.lines import plain_text, width_of

BELOW_90 = Threshold(0.9, False, "fires below 90%")


def drawn(values, size=(34, 8), **more):
    days = [str(date(2026, 3, 1) + timedelta(at)) for at in range(len(values))]
    lines = chart_lines(Chart("Held", days, values, "{:.0%}".format, **more), *size)
    return [row.rstrip() for row in plain_text(lines).split("\n")]


def test_a_fall_is_a_connected_line_with_its_dates_its_version_and_a_gap():
    values, version = [1.0, 0.95, None, 0.95, 0.8, 0.8, 0.85], WentLive("2026-03-05", 3)
    assert drawn(values, threshold=BELOW_90, versions=[version]) == [
        "Held             ┄ fires below 90%",
        "100% ┤────╮           ┊",
        "     │    ╰───    ────╮",
        " 90% ┤┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄│┄┄┄┄┄┄┄┄┄┄┄",
        "     │                ┃░░░░░░░┏━━━",
        " 80% ┤                ┗━━━━━━━┛",
        "     └┬───────····┬───▲───────┬───",
        "      1 Mar           v3     7 Mar",
    ]


def test_values_a_hair_from_the_threshold_are_on_their_own_sides_of_it():
    rows = drawn([0.9001, 0.8999, 0.0], threshold=BELOW_90)
    [at] = [at for at, row in enumerate(rows) if row.startswith(" 90%")]
    assert "──╮" in rows[at - 1] and "┗━━" in rows[at + 1]


def test_the_days_before_any_data_leave_their_room_to_the_rest():
    assert drawn([None] * 29 + [1.0])[-1].split()[:2] == ["24", "Mar"]
    assert drawn([None, None]) == ["Held: no data to draw yet."]


def test_any_values_fill_any_size_and_never_pass_it():
    dice = random.Random(16)
    for _ in range(300):
        pool = dice.choice([[0.0], [1.0], [1e-9, 0.0], [0.5, 0.93, 1.0], [3.0, 4000.0]])
        values = [dice.choice([None, *pool]) for _ in range(dice.randrange(60))] + pool[:1]
        limit = dice.choice([None, -1.0, 0.0, 0.9, 1.0, 50.0])
        threshold = None if limit is None else Threshold(limit, dice.random() < 0.5, "fires")
        versions = [WentLive(f"2026-03-{day:02}", day, "受付" * day) for day in (1, 2, 9, 30)]
        width, height = dice.randrange(20, 200), dice.randrange(LEAST_HEIGHT, 50)
        rows = drawn(values, (width, height), threshold=threshold, versions=versions)
        assert (max(map(width_of, rows)), len(rows)) == (width, height)
