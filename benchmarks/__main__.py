"""`make bench`: prints the table of docs/performance.md."""

import argparse
import compileall
from pathlib import Path

import pinecall_tui
from benchmarks.bench import open_bench
from benchmarks.idle import measure_idle
from benchmarks.inbox import measure_inbox
from benchmarks.openings import measure_openings
from benchmarks.peers import measure_peers
from benchmarks.simulations import measure_simulations
from benchmarks.strain import measure_far, measure_syncing
from benchmarks.suite_cost import measure_suite
from benchmarks.two_agents import measure_two_agents
from benchmarks.verbs import measure_verbs

PARTS = {
    "inbox": measure_inbox,
    "openings": measure_openings,
    "far": measure_far,
    "syncing": measure_syncing,
    "idle": measure_idle,
    "verbs": measure_verbs,
    "suite": measure_suite,
    "agents": measure_two_agents,
    "simulations": measure_simulations,
}

parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
parser.add_argument("--rounds", type=int, default=5, help="each beside the floor (5)")
parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="these parts alone")
parser.add_argument("--peers", action="store_true", help="also time Posting and Harlequin")
args = parser.parse_args()

# As in an installed copy; the floor's Textual is compiled too.
compileall.compile_dir(Path(pinecall_tui.__file__).parent, quiet=1)

with open_bench(args.rounds) as bench:
    print("| Measured | Ours | Floor | Ratio | Target |\n|---|---|---|---|---|")
    for measure in [*(PARTS[name] for name in args.only), *[measure_peers] * args.peers]:
        measure(bench)
