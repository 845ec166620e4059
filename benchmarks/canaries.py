"""How often `ship` is right, by a seeded simulation: `python -m benchmarks.canaries [SEED]`."""

import argparse
import math
import sys
from functools import partial

from benchmarks.proofs import print_table
from tests.support.simulated_canaries import simulate

OTHERS = [(rate, rate) for rate in (0.5, 0.8, 0.95, 0.99)]
GAINS = ((0.6, 1), (0.6, 0.9), (0.8, 0.95), (0.9, 0.99))
LOSSES = ((0.95, 0.5), (0.95, 0.8))
SIDE_EFFECTS = (0, 0.5, 0.8)
# Unchanged, and judging a quarter of the calls.
NOISY = (0.6, 0.6, 0.25)


def arrow(rates):
    return f"{rates[0]:.0%} → {rates[1]:.0%}"


def calls_row(label, counts):
    return [label, *("over 5,000" if math.isinf(calls) else f"{calls:,.0f}" for calls in counts)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", nargs="?", type=int, default=1)
    parser.add_argument("--canaries", type=int, default=200, help="for each row of error rates")
    args = parser.parse_args()
    run = partial(simulate, canaries=args.canaries, seed=args.seed)

    same = [(0.6, 0.6), *OTHERS]
    unchanged = {
        "At 10%": run(same),
        "At 50%": run(same, share=50),
        "At 50%, with no group": run(same, share=50, has_group=False),
        "10%, then 50% just as both sides gain 30 points": run(same, then=(50, 0.3)),
        "At 50%, its model down on 3 calls in 10": run(same, share=50, down=0.3),
    }
    print_table(
        ["A change that does nothing", "Called better", "Called worse"],
        *([name, f"{t.better:.1%}", f"{t.worse:.1%}"] for name, t in unchanged.items()),
    )
    long = partial(run, canaries=args.canaries // 4, calls=5000)
    print_table(
        ["Median calls to a verdict", *map(arrow, GAINS + LOSSES)],
        *(
            calls_row(
                f"At {share}%",
                (long([rates, *OTHERS], share=share).median_calls for rates in GAINS + LOSSES),
            )
            for share in (10, 50)
        ),
    )
    noisy = {share: long([(0.6, 1), NOISY, *OTHERS[1:]], share=share) for share in (10, 50)}
    print_table(
        ["60% → 100%, beside a noisy judge", "Median calls", "9 in 10 within"],
        *(calls_row(f"At {share}%", (t.median_calls, t.most_calls)) for share, t in noisy.items()),
    )
    tempting = [run([(0.6, 1), (0.95, rate), *OTHERS[1:]], calls=5000) for rate in SIDE_EFFECTS]
    print_table(
        ["60% → 100%, while another judge goes", *(arrow((0.95, rate)) for rate in SIDE_EFFECTS)],
        ["Called better before that was seen", *(f"{tally.better:.1%}" for tally in tempting)],
    )
    errors = [rate for tally in unchanged.values() for rate in (tally.better, tally.worse)]
    sys.exit(0 if max(*errors, *(tally.better for tally in tempting[:2])) <= 0.05 else 1)


if __name__ == "__main__":
    main()
