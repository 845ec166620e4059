"""The search, against an oracle that knows which turns matter."""

import random

import pytest

from pinecall_tui.models.cases.shrink_rule import BATCH, DEFAULT_MAX_PLAYS, Search, more_whole_plays


def search_with(oracle, turns=12, whole=(True, True), **options):
    search = Search(turns, whole, **{"max_plays": DEFAULT_MAX_PLAYS} | options)
    while batch := search.next_batch():
        assert len(batch) <= BATCH
        for cut in batch:
            search.record(cut, oracle(cut))
    return search


def needing(*needed):
    return lambda cut: set(needed) <= set(cut)


def flaky_searches(matter, rate, noise=0.0):
    """For each seed on which the whole case breaks: the turns that matter, and the search."""
    for seed in range(40):
        luck = random.Random(seed)
        needed = tuple(sorted(luck.sample(range(12), matter)))

        def oracle(cut, needed=needed, luck=luck):
            return luck.random() < (rate if set(needed) <= set(cut) else noise)

        whole = []
        while True not in whole and (more := more_whole_plays(len(whole), DEFAULT_MAX_PLAYS)):
            whole += [oracle(range(12)) for _ in range(more)]
        if True in whole:
            yield needed, search_with(oracle, whole=whole, cited=needed[-1:])


@pytest.mark.parametrize("needed", [(0,), (11,), (3, 9), (5, 6), (0, 4, 11)])
@pytest.mark.parametrize("cited", [(), (9,), (2, 7)])
def test_a_steady_fault_is_cut_to_its_turns_whatever_the_judge_cited(needed, cited):
    search = search_with(needing(*needed), cited=cited)
    assert (search.best, search.is_minimal) == (needed, True)


def test_the_cited_turn_is_tried_at_once():
    assert search_with(needing(9), cited=(9,)).plays <= 8


@pytest.mark.parametrize(("matter", "least_exact"), [(1, 32), (2, 24)])
def test_a_fault_on_half_the_plays_is_never_lost_and_mostly_found(matter, least_exact):
    found = list(flaky_searches(matter, 0.5))
    assert all(set(needed) <= set(search.best) for needed, search in found)
    assert all(search.plays <= DEFAULT_MAX_PLAYS for _, search in found)
    assert sum(search.best == needed for needed, search in found) >= least_exact


def test_a_judge_that_breaks_now_and_then_on_anything_seldom_misleads():
    found = list(flaky_searches(2, 1.0, noise=0.05))
    assert sum(search.best == needed for needed, search in found) >= 38


@pytest.mark.parametrize("lucky_breaks", [1, 2])
def test_a_cut_that_stops_breaking_is_not_the_result(lucky_breaks):
    luck = iter([True] * lucky_breaks)
    search = search_with(
        lambda cut: next(luck, False) if cut == (9,) else needing(3, 9)(cut), cited=(9,)
    )
    assert search.tally((9,)).broke == lucky_breaks
    assert search.best == (3, 9)


@pytest.mark.parametrize("cap", range(2, 14))
def test_the_cap_is_kept_and_the_best_so_far_has_broken_twice(cap):
    search = search_with(needing(3, 9), max_plays=cap)
    assert search.plays <= cap
    assert not search.is_minimal
    assert needing(3, 9)(search.best)
    assert search.tally(search.best).broke >= 2


def test_a_play_that_was_not_measured_neither_breaks_nor_rules_a_turn_in():
    search = search_with(lambda cut: None, turns=2)
    assert (search.best, search.is_minimal) == ((0, 1), False)


def test_required_turns_stay_and_no_unplayable_cut_is_asked_for():
    def oracle(cut):
        assert 4 in cut
        assert len(cut) > 1
        return 7 in cut

    assert search_with(oracle, required=(4,), is_playable=lambda cut: len(cut) > 1).best == (4, 7)


def test_a_case_that_holds_gets_ten_plays_within_the_cap():
    assert [more_whole_plays(played, 60) for played in (0, 2, 5, 10)] == [2, 3, 5, 0]
    assert [more_whole_plays(played, 3) for played in (0, 2, 3)] == [2, 1, 0]
