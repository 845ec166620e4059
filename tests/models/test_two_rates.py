import pytest

from pinecall_tui.models.two_rates import Count, evidence_above, growth_needed, is_above


@pytest.mark.parametrize("other", [Count(0, 0), Count(0, 500), Count(500, 500)])
def test_a_side_with_no_verdicts_is_no_evidence(other):
    assert max(evidence_above(Count(0, 0), other), evidence_above(other, Count(0, 0))) < 1.01


@pytest.mark.parametrize("calls", [100, 2_000, 100_000])
def test_more_calls_on_the_other_side_never_hide_a_difference(calls):
    assert is_above(Count(20, 20), Count(0.6 * calls, calls))
    assert is_above(Count(0.95 * calls, calls), Count(10, 20))
    assert not is_above(Count(0.6 * calls, calls), Count(20, 20))


def test_the_estimate_is_where_the_same_rates_first_give_a_verdict():
    def is_known_at(factor):
        return is_above(Count(9 * factor, 10 * factor), Count(54 * factor, 90 * factor))

    factor = growth_needed(Count(9, 10), Count(54, 90))
    assert is_known_at(factor) and not is_known_at(factor / 1.2)
    assert growth_needed(Count(6, 10), Count(54, 90)) is None
