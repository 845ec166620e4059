"""What could grow faster than its input, in processor time at one size and at ten times that.

It needs no gateway, and exits 1 if anything costs over 12 times as much. Name rows to run fewer.
"""

import contextlib
import gc
import io
import json
import random
import statistics
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path
from unittest import mock

from pinecall_tui.actions.runs.compare import count_changes
from pinecall_tui.actions.runs.select import Selection, choose_files
from pinecall_tui.cli import calls, output
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.json_items import items_of
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.plays import AFTER, ProofPlay
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.proofs.trial import Trial
from pinecall_tui.project.layout import Project
from pinecall_tui.store import proofs, run_writes, runs
from pinecall_tui.store.files import Store
from pinecall_tui.views.calls.transcript import detailed_lines
from pinecall_tui.views.columns import Column, Layout, Sort, sorted_rows
from pinecall_tui.views.settings import config_diff_lines
from tests.support.made_runs import repeated_run
from tests.support.sessions import made_case

MOST_GROWTH = 12
ROUNDS = 5
AGENT = "front-desk"


def log_of(turns):
    def turn(number):
        yield "turn.user", {"text": f"Is slot {number} free?"}
        yield "tool.call", {"name": "free_slots", "call_id": str(number)}
        yield "tool.result", {"call_id": str(number), "output": [number]}
        yield "turn.agent", {"text": f"Slot {number} is free."}

    steps = enumerate((step for number in range(turns) for step in turn(number)), 1)
    return [{"seq": seq, "type": kind, "data": data} for seq, (kind, data) in steps]


def follow(turns, _):
    entries = log_of(turns)

    def replay(session, call_id, env, on_entry, stop):
        live = LiveCall(call_id, env)
        for entry in filter(live.add, entries):
            on_entry(entry)
        return live.call

    def work():
        with mock.patch.object(calls, "follow_call", replay), mock.patch.object(calls, "streams"):
            calls._follow(Namespace(json=False), None, Call("call_1", "sandbox", entries[:1]))

    return work


def repaint(turns, _):
    entries = log_of(turns)
    return lambda: detailed_lines(Call("call_1", "sandbox", entries))


def diff_of(line_at):
    """Lines of 50 bytes, with one in ten changed."""

    def prepare(kilobytes, _):
        old = [f"{line_at(at):>49}" for at in range(kilobytes * 20)]
        new = [text if at % 10 else f"changed {text}" for at, text in enumerate(old)]
        before, after = ({"knowledge": "\n".join(lines)} for lines in (old, new))
        return lambda: output.print_lines(config_diff_lines(before, after))

    return prepare


def project_with(folder, names):
    (goldens := folder / "test" / AGENT / "goldens").mkdir(parents=True)
    for number, name in enumerate(names):
        golden = {"name": name, "turns": [{"say": "Hi"}], "expect": {"says": ["Hello"]}}
        (goldens / f"file-{number}.json").write_text(json.dumps(golden))
    return Project(folder)


def bare_names(number, folder):
    project = project_with(folder, (f"name-{at}" for at in range(number)))
    typed = [f"{'name' if at % 2 else 'file'}-{at}" for at in range(number)]
    return lambda: choose_files(project, [AGENT], Selection(typed))


def long_name(length, folder):
    name = "".join(random.Random(1).choices("abcdefgh- ", k=length))
    project = project_with(folder, [name])

    def work():
        for typed in (name, f"{name}x"):
            with contextlib.suppress(Problem):
                choose_files(project, [AGENT], Selection([typed]))

    return work


def stream(cases, _):
    text = json.dumps({"cases": [made_case(number).wire for number in range(cases)]})
    pieces = [text[at : at + 2**16] for at in range(0, len(text), 2**16)]
    return lambda: sum(1 for _ in items_of(pieces, "cases", {}))


def list_runs(cells, folder):
    store = Store(folder / "cache", folder / "data")
    store.prepare()
    for number in range(20):
        run_writes.save_run(store, repeated_run(number, {f"g{at}": "h" for at in range(cells)}))
    run_writes.save_summaries(store, "sandbox")

    def work():
        anew = Store(store.cache_folder, store.data_folder)
        return [count_changes(anew, run) for run in runs.list_summaries(anew, "sandbox")]

    return work


def read_proof(goldens, folder):
    store = Store(folder / "cache", folder / "data")
    store.prepare()
    names = [f"g{at}" for at in range(goldens)]
    run_writes.save_run(store, repeated_run(1, dict.fromkeys(names, "b")))
    trials = tuple(Trial(name, name) for name in names)
    proof = Proof(subject="g0", subject_id="g0", agent=AGENT, cases=trials, max_plays=1)
    plays = {
        (name, 1): ProofPlay(AFTER, Outcome.BROKEN, {}, "run_1", f"call_1_{at}")
        for at, name in enumerate(names)
    }
    proofs.save_plays(store, proof, plays)
    return lambda: proofs.with_kept_plays(store, proof)


def table(number, _):
    rows, columns = [str(at * 7919 % number) for at in range(number)], [Column("name", str, len)]
    return lambda: Layout(columns, sorted_rows(rows, columns, Sort("name")))


# Each with its smaller size, and what makes the work for a size in an empty folder.
ROWS = {
    "`calls show --follow`, turns": (200, follow),
    "One repaint of a live transcript, turns": (200, repaint),
    "`agent diff`, no line repeated, kB": (100, diff_of(str)),
    "`agent diff`, 300 lines repeated, kB": (100, diff_of(lambda at: at % 300)),
    "`test`, bare names": (50, bare_names),
    "`test`, letters in a golden's name": (20_000, long_name),
    "Parsing the list of cases": (2_000, stream),
    "Listing 20 runs, cells in each": (50, list_runs),
    "Reading a proof, broken goldens": (100, read_proof),
    "Sorting a table, rows": (5_000, table),
}


def cpu_ms(work, times):
    """Without the collector, whose full passes come at sizes of their own."""
    gc.collect()
    gc.disable()
    began = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        # All are kept, so that ten small ones fill as much memory as a large one.
        results = [work() for _ in range(times)]
    taken = time.process_time() - began
    gc.enable()
    return taken * 1000 / len(results)


def measure(size, prepare):
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        small, large = prepare(size, Path(first)), prepare(10 * size, Path(second))
        cpu_ms(small, 1)
        rounds = [(cpu_ms(small, 10), cpu_ms(large, 1)) for _ in range(ROUNDS)]
    growth = statistics.median(large_ms / small_ms for small_ms, large_ms in rounds)
    return *map(statistics.median, zip(*rounds, strict=True)), growth


def main(wanted):
    print("| Measured | N | At N | At 10 N | Growth |\n|---|---|---|---|---|")
    has_missed = False
    for name, (size, prepare) in ROWS.items():
        if not wanted or any(word in name for word in wanted):
            small_ms, large_ms, growth = measure(size, prepare)
            has_missed |= growth > MOST_GROWTH
            cells = f"{size:,} | {small_ms:,.1f} ms | {large_ms:,.0f} ms | {growth:.1f} x"
            print(f"| {name} | {cells}{', missed' * (growth > MOST_GROWTH)} |", flush=True)
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
