"""Two other Textual apps from PyPI, each with 50 things to list, and ours beside them."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

from benchmarks.bench import SMALL, TODAYS_LINE, Row, launch

ITEMS = 50


def install(package, folder):
    """Each has an environment of its own, since each pins its own Textual. Its name and command."""
    home, uv = folder / package, [sys.executable, "-m", "uv", "--quiet"]
    python = str(home / "bin" / "python")
    subprocess.run([*uv, "venv", "--python", sys.executable, home], check=True)
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "-p", python, package], check=True)
    asks = f"from importlib.metadata import version; print(version({package!r}))"
    version = subprocess.check_output([python, "-c", asks], text=True).strip()
    return f"{package.title()} {version}", str(home / "bin" / package)


def prepare_posting(folder):
    name, command = install("posting", folder)
    (collection := folder / "requests").mkdir()
    for at in range(ITEMS):
        request = f"name: request-{at:03}\nurl: http://127.0.0.1:0/{at}\n"
        (collection / f"request-{at:03}.posting.yaml").write_text(request)
    return name, [command, "--collection", str(collection)], "request-010"


def prepare_harlequin(folder):
    name, command = install("harlequin", folder)
    with closing(sqlite3.connect(path := folder / "tables.db")) as database:
        database.executescript("".join(f"create table table_{at:03} (x);" for at in range(ITEMS)))
    # The root of its catalog, which starts folded.
    return name, [command, "--adapter", "sqlite", str(path)], "main db"


def measure_peers(bench):
    (folder := bench.folder / "peers").mkdir()
    peers = [prepare_posting(folder), prepare_harlequin(folder)]
    env = {"PATH": os.defpath, "HOME": str(folder), "LANG": "C.UTF-8"}
    inbox = bench.inbox(SMALL)

    def measure():
        with inbox.app(TODAYS_LINE) as (_, frame_ms):
            metrics = {Row("Launch, ours, in the peers' rounds", "launch", 1.15): frame_ms}
        for name, command, first_words in peers:
            with launch(command, [first_words], env) as (peer, frame_ms):
                peer.drain(1, 10)
                metrics[Row(f"Launch, {name}", "launch")] = frame_ms
                metrics[Row(f"Memory, {name}", "memory")] = peer.peak_mib()
        return metrics

    bench.beside_floor(measure)
