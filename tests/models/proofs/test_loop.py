"""What a proof plays, and what it makes of it, with no gateway."""

import itertools
import random
from dataclasses import replace

import pytest

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs import words as proof_words
from pinecall_tui.models.proofs.loop import play_until_known
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay
from tests.support.simulated_proofs import play_of, player, unplayed


class Stop(Exception):
    pass


def fixed(digest, side):
    return play_of(side, grounded=side == AFTER or digest.startswith("golden"))


def outage(_digest, side):
    return ProofPlay(side, Outcome.OUTAGE, reasons=("call: it timed out",))


def ask(proof, draw=fixed):
    return play_until_known(replace(proof, interruption=None), player(draw))


def counts(trials, side):
    return [len(trial.plays_on(side)) for trial in trials]


def blames(proof):
    return {(suspect.trial.name, suspect.check): suspect.blame for suspect in proof.suspects}


@pytest.mark.parametrize(("cases", "plays"), [(2, [3, 2]), (13, [1] * 13)])
def test_the_cases_take_turns_and_each_is_played(cases, plays):
    proof = ask(unplayed(cases, others=2))
    assert (proof.exit_code, counts(proof.cases, BEFORE)) == (0, plays)
    assert (counts(proof.others, BEFORE), counts(proof.others, AFTER)) == ([0, 0], [1, 1])


def test_the_cap_is_for_one_asking_and_the_next_continues():
    capped = ask(unplayed(max_plays=3))
    assert (capped.exit_code, capped.pairs.total, proof_words.more_plays(capped)) == (2, 3, 2)
    proof = ask(capped)
    assert (proof.exit_code, proof.pairs.total) == (0, 5)


def test_after_a_yes_only_what_is_new_is_played():
    proof = ask(unplayed(others=1))
    assert ask(proof).plays == proof.plays
    more = unplayed(2, others=2).with_plays({name: t.plays for name, t in proof.trials.items()})
    assert more.exit_code == 2
    assert len(ask(more).plays) == len(proof.plays) + 3


def test_after_a_no_nothing_else_is_played_then_or_later():
    proof = ask(unplayed(others=3), lambda _, side: play_of(side, grounded=False))
    assert (proof.exit_code, len(proof.plays)) == (1, 10)
    assert ask(proof).plays == proof.plays


def test_a_close_no_under_min_held_is_not_reopened_by_asking_again():
    results = iter([True, True, True, False] * 2)

    def draw(_digest, side):
        return play_of(side, grounded=side == AFTER and next(results))

    proof = ask(unplayed(min_held=0.8, max_plays=4), draw)
    assert (proof.exit_code, proof.pairs.total) == (1, 4)
    assert ask(proof).plays == proof.plays
    assert proof_words.fixed(replace(proof, min_held=0.995)).why.endswith("99.5% had to hold")


def test_a_break_after_with_no_partner_is_a_no():
    """As a case has it that was played as one of the others, in another group's proof."""
    proven = ask(unplayed())
    late = (*proven.cases[0].plays, play_of(AFTER, grounded=False))
    assert proven.with_plays({"case-0": late}).exit_code == 1


def test_stopping_anywhere_changes_no_answer():
    def answer(seed, stop_every):
        dice = {side: random.Random(f"{seed} {side}") for side in (BEFORE, AFTER)}
        newest, plays = unplayed(), 0

        def play(proof, side, times):
            nonlocal newest, plays
            for _ in range(times["case-0"]):
                held = dice[side].random() >= (0.6 if side == BEFORE else 0.1)
                draw = lambda _, side, held=held: play_of(side, grounded=held)  # noqa: E731
                newest = proof = player(draw)(proof, side, {"case-0": 1})
                if (plays := plays + 1) % stop_every == 0:
                    raise Stop
            return proof

        while True:
            try:
                return play_until_known(newest, play).exit_code
            except Stop:
                continue

    unstopped = [answer(seed, 1000) for seed in range(30)]
    assert set(unstopped) == {0, 1}
    for stop_every in (1, 3, 7):
        assert [answer(seed, stop_every) for seed in range(30)] == unstopped


def test_an_outage_stops_it_early_with_the_cause_and_spends_nothing_after():
    proof = ask(unplayed(others=1), outage)
    assert (proof.exit_code, len(proof.plays), proof.pairs.total) == (2, 10, 0)
    assert "case-0: model outage (call: it timed out)" in proof.interruption
    assert ask(proof).exit_code == 0


def test_an_outage_after_costs_more_plays_and_is_never_a_no():
    proof = ask(unplayed(), lambda d, side: (outage if side == AFTER else fixed)(d, side))
    assert (proof.exit_code, proof.unmeasured(AFTER)) == (2, 10)
    assert [ask(proof).exit_code, ask(ask(proof)).exit_code] == [2, 0]


def test_a_change_that_turns_the_fault_into_timeouts_is_not_proven():
    turns = itertools.cycle([outage, fixed])
    proof = ask(
        ask(unplayed(), draw := lambda d, s: (next(turns) if s == AFTER else fixed)(d, s)), draw
    )
    assert (proof.exit_code, proof.rate(AFTER).broken) == (2, 0)
    assert "30 more could not be measured" in proof_words.fixed(proof).why


def test_a_base_that_only_crashes_has_not_shown_the_fault():
    def draw(_digest, side):
        return play_of(side, grounded=True, call=side == AFTER)

    proof = ask(unplayed(), draw)
    assert (proof.exit_code, proof.rate(BEFORE).measured) == (2, 0)
    assert "failed without showing the fault" in proof.interruption


def test_dismissing_the_cases_that_were_unlucky_does_not_prove_the_rest():
    def draw(digest, side):
        return play_of(side, grounded=(side == AFTER) == (digest != "case-1"))

    refuted = ask(unplayed(6), draw)
    lucky, unlucky, *rest = refuted.cases
    picked = replace(refuted, cases=(lucky, *rest), left_out=(unlucky,))
    assert (refuted.exit_code, picked.pairs.against) == (1, 1)
    assert ask(picked, draw).pairs.wins > 5
    assert "leaves out 1 case" in proof_words.limits(picked)[0]


@pytest.mark.parametrize("unmeasured", ["case-6", "golden-1"])
def test_one_that_cannot_be_measured_keeps_it_from_being_proven(unmeasured):
    proof = ask(unplayed(7, 2), lambda d, side: (outage if d == unmeasured else fixed)(d, side))
    assert proof.exit_code == 2
    assert unmeasured in proof.interruption


def test_a_regression_is_found_beside_a_golden_that_cannot_be_measured():
    def draw(digest, side):
        if digest == "golden-0":
            return play_of(side, says=side == BEFORE)
        return (outage if digest == "golden-1" else fixed)(digest, side)

    assert ask(unplayed(others=2), draw).exit_code == 1


def test_a_golden_that_was_red_on_one_check_is_blamed_for_another():
    def draw(digest, side):
        is_case = digest == "case-0"
        return fixed(digest, side) if is_case else play_of(side, says=False, tools=side == BEFORE)

    proof = ask(unplayed(others=1), draw)
    assert proof.exit_code == 1
    assert blames(proof) == {
        ("golden-0", "says"): "already broken",
        ("golden-0", "tools"): "regression",
    }


@pytest.mark.parametrize(
    ("held_before", "blame", "code"), [(False, "already broken", 0), (True, "regression", 1)]
)
def test_a_cases_other_check_is_a_suspect_like_any_other(held_before, blame, code):
    def draw(_digest, side):
        return play_of(side, grounded=side == AFTER, promises=held_before and side == BEFORE)

    proof = ask(unplayed(), draw)
    assert (proof.is_fixed, proof.exit_code) == ("yes", code)
    assert blames(proof) == {("case-0", "promises"): blame}


def test_the_cap_covers_cases_that_are_replayed_as_suspects():
    def draw(_digest, side):
        return play_of(side, grounded=side == AFTER, promises=False)

    proof = ask(unplayed(5, max_plays=7), draw)
    assert (proof.exit_code, sum(counts(proof.cases, AFTER))) == (2, 7)


def test_a_check_that_always_broke_before_is_not_played_after_again():
    def draw(digest, side):
        return fixed(digest, side) if digest == "case-0" else play_of(side, says=False)

    proof = ask(unplayed(others=1), draw)
    assert (proof.exit_code, blames(proof)) == (0, {("golden-0", "says"): "already broken"})
    assert (counts(proof.others, BEFORE), counts(proof.others, AFTER)) == ([3], [1])


def test_cases_that_are_cleared_as_suspects_use_the_cap_once():
    def draw(_digest, side):
        return play_of(side, grounded=side == AFTER, promises=False)

    proof = ask(unplayed(7), draw)
    assert (proof.exit_code, counts(proof.cases, AFTER)) == (0, [3] * 7)


def test_once_it_is_better_the_rest_of_the_cases_are_one_batch():
    batches = []

    def play(proof, side, times):
        batches.append(sum(times.values()))
        return player(fixed)(proof, side, times)

    assert (play_until_known(unplayed(13), play).exit_code, batches) == (0, [5, 5, 8, 8])


def test_a_crash_is_a_break_whatever_the_judge_said():
    def draw(_digest, side):
        return play_of(side, grounded=side == AFTER, **{"call": False} if side == AFTER else {})

    assert ask(unplayed(), draw).is_fixed == "no"


def test_cases_with_the_same_content_count_once():
    twins = unplayed()
    proof = ask(replace(twins, cases=(*twins.cases, replace(twins.cases[0], name="twin"))))
    assert (proof.pairs.total, proof.rate(BEFORE).measured, len(proof.plays)) == (5, 5, 10)
