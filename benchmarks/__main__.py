"""`make bench`: prints the table of docs/performance.md."""

import argparse
import compileall
from pathlib import Path

import pinecall_tui
from benchmarks.bench import open_bench
from benchmarks.inbox import measure_inbox
from benchmarks.simulations import measure_simulations

parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
parser.add_argument("--rounds", type=int, default=7, help="each beside the floor (7)")
args = parser.parse_args()

# As in an installed copy; the floor's Textual is compiled too.
compileall.compile_dir(Path(pinecall_tui.__file__).parent, quiet=1)

with open_bench(args.rounds) as bench:
    print("| Measured | Ours | Floor | Ratio | Target |\n|---|---|---|---|---|")
    measure_inbox(bench, 5_000)
    measure_simulations(bench)
