"""How often a proof is right, by a seeded simulation: `python -m benchmarks.proofs [SEED]`."""

import argparse
import sys
from functools import partial

from tests.support.simulated_proofs import SURE_FIX, simulate

FIXES = (1, 0.8, 0.5, 0.3, 0.1)
UNCHANGED = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.95)
ASKINGS = 10


def print_table(*rows):
    print(f"| {' | '.join(rows[0])} |\n{'|---' * len(rows[0])}|")
    for row in rows[1:]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", nargs="?", type=int, default=1)
    parser.add_argument("--proofs", type=int, default=1000, help="for each column")
    args = parser.parse_args()
    run = partial(simulate, proofs=args.proofs, seed=args.seed)

    fixes = {rate: run((rate, 0)) for rate in FIXES}
    print_table(
        ["A true fix: breaks before → after", *(f"{rate:.0%} → 0" for rate in FIXES)],
        ["Proven in one asking", *(f"{tally.proven:.1%}" for tally in fixes.values())],
        ["Median pairs", *(f"{tally.median_pairs:g}" for tally in fixes.values())],
    )
    strict = [run((rate, rate), askings=ASKINGS) for rate in UNCHANGED]
    lenient = [run((rate, rate), askings=2, min_held=0.5) for rate in UNCHANGED]
    hidden = [run((rate, rate), hides=True) for rate in UNCHANGED]
    print_table(
        ["A change that does nothing: breaks", *(f"{rate:.0%}" for rate in UNCHANGED)],
        [f"Proven within {ASKINGS} askings", *(f"{tally.proven:.1%}" for tally in strict)],
        ["Within 2, with `--min-held 0.5`", *(f"{tally.proven:.1%}" for tally in lenient)],
        ["In one, if each break after goes unmeasured", *(f"{t.proven:.1%}" for t in hidden)],
    )
    noisy = [(0.05, 0.05)] * 20
    others = {
        "20, each 5% → 5%": run(SURE_FIX, noisy),
        "20, each 30% → 30%": run(SURE_FIX, [(0.3, 0.3)] * 20),
        "One of 20, 0 → 100%": run(SURE_FIX, [(0, 1), *noisy[1:]]),
        "5% → 80%": run(SURE_FIX, [(0.05, 0.8)]),
        "0 → 50%": run(SURE_FIX, [(0, 0.5)]),
        "0 → 50%, `--repeat 5`": run(SURE_FIX, [(0, 0.5)], repeat=5),
    }
    print_table(
        ["Other goldens: break before → after", *others],
        ["Blamed on the fix", *(f"{tally.blamed:.1%}" for tally in others.values())],
        ["Not settled: exit 2", *(f"{tally.undecided:.1%}" for tally in others.values())],
    )
    false_alarms, _, always, *_ = others.values()
    bounds = [
        max(tally.proven for tally in strict + lenient + hidden) <= 0.05,
        fixes[1].most_pairs <= 5,
        fixes[0.5].proven >= 0.95 and fixes[0.5].median_pairs <= 10,
        false_alarms.refuted + false_alarms.undecided <= 0.05,
        always.blamed == 1,
    ]
    sys.exit(0 if all(bounds) else 1)


if __name__ == "__main__":
    main()
