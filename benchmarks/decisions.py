"""The stateful test of decisions, at length: `python -m benchmarks.decisions [SEED...]`."""

import argparse

from tests.support.decisions.machine import play
from tests.support.gateway import open_gateway
from tests.support.org import Org


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--sessions", type=int, default=30, help="for each seed")
    parser.add_argument("--steps", type=int, default=60, help="at most, in a session")
    args = parser.parse_args()
    with open_gateway() as gateway:
        tally = play(Org(gateway), seeds=args.seeds, sessions=args.sessions, steps=args.steps)
    print(", ".join(f"{number:,} {name}" for name, number in tally.most_common()))
    print("No decision was lost, doubled, or applied to a case that was not seen.")


if __name__ == "__main__":
    main()
