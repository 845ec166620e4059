"""The comparison of days, and when a change is noise."""

from pinecall_tui.models.judges.drift import JudgeDrift, Rate, compare_days


def day(**judges):
    return {"judges": [{"name": n, "held": h, "judged": j} for n, (h, j) in judges.items()]}


def test_each_day_falls_on_one_side_and_an_empty_side_has_no_rate():
    days = [day(a=(0, 99)), day(a=(9, 10)), *[day()] * 21, day(a=(1, 1), old=(2, 2))]
    days += [day(a=(1, 2)), *[day()] * 5, day(a=(0, 1), new=(0, 3), idle=(0, 0))]
    assert compare_days(days) == [
        JudgeDrift("a", Rate(10, 11), Rate(1, 3)),
        JudgeDrift("new", None, Rate(0, 3)),
        JudgeDrift("old", Rate(2, 2), None),
    ]


def test_the_same_fall_is_noise_in_three_calls_and_not_in_three_hundred():
    assert JudgeDrift("a", Rate(3, 3), Rate(2, 3)).is_noise is True
    assert JudgeDrift("a", Rate(300, 300), Rate(200, 300)).is_noise is False
    assert JudgeDrift("a", Rate(200, 300), Rate(300, 300)).is_noise is False


def test_a_fall_of_just_the_threshold_is_not_rounded_past_it():
    fall = JudgeDrift("a", Rate(11, 15), Rate(19, 30))
    assert (fall.is_past(10), fall.is_past(9.99)) == (False, True)
