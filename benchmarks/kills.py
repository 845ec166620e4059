"""`kill -9` at seeded points of syncs and flushes: `python -m benchmarks.kills [SEED]`."""

import argparse

from tests.support.decisions.kills import KINDS, play
from tests.support.gateway import open_gateway
from tests.support.org import Org


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", nargs="?", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=50, help="kills of each kind of work")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--cases", type=int, default=1200)
    args = parser.parse_args()
    with open_gateway() as gateway:
        kinds = args.kinds * args.rounds
        for kind, point in play(Org(gateway), seed=args.seed, kinds=kinds, cases=args.cases):
            print(f"{kind}: killed at {point}", flush=True)
    print(
        f"After each of {len(kinds)} kills both files were whole, and one sync repaired everything."
    )


if __name__ == "__main__":
    main()
