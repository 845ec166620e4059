"""Live sound under a scrolling app: the delay that we add after the SDK, gaps, and growth."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pinecall_tui.demo.install import install_gateway
from tests.support import namespace
from tests.support.pty_child import DOWN, Child
from tests.support.speaker import RATE, Speaker
from tests.support.tones import tones_room

KEYS_A_SECOND = 30
PAGE_DOWN = "\x1b[6~"


def scroll(child, seconds):
    """A key held down, in the list and in the page by turns."""
    began = time.monotonic()
    for press in range(round(seconds * KEYS_A_SECOND)):
        is_in_page, into = divmod(press % 200, 100)
        child.type("\t" * (into == 99) or (PAGE_DOWN if is_in_page else DOWN))
        while (left := began + (press + 1) / KEYS_A_SECOND - time.monotonic()) > 0:
            child.read(left)


def silences(samples):
    """How often either tone stopped for a millisecond or more."""
    window = RATE // 1000
    blocks = samples[: len(samples) // window * window].reshape(-1, window, 2)
    is_silent = ~blocks.any(axis=1).all(axis=1)
    return int((is_silent[1:] & ~is_silent[:-1]).sum())


def measure(seconds, folder, *, in_process):
    speaker, report = Speaker(folder), folder / "report.json"
    with tones_room() as seat:
        command = [sys.executable, "-m", "benchmarks.audio_app", json.dumps(seat), report]
        command += ["--in-process"] * in_process
        child = Child(command, (160, 48), os.environ | speaker.environment)
        try:
            child.wait_for("hearing")
            scroll(child, 3)
            child.type("r")
            from_s, began, cpu_s = speaker.seconds, time.monotonic(), child.cpu_s()[0]
            scroll(child, seconds)
            heard, took_s = speaker.samples(from_s), time.monotonic() - began
            cpu_s = child.cpu_s()[0] - cpu_s
            child.type("q")
            assert (code := child.wait()) == 0, f"exit {code}: {child.text()[-2000:]}"
            quit_s = time.time() - report.stat().st_mtime
        finally:
            child.stop()
            speaker.unplug()
    return json.loads(report.read_text()) | {
        "silences": silences(heard),
        "short_ms": (took_s - len(heard) / RATE) * 1000,
        "cpu": cpu_s / took_s,
        "quit_ms": quit_s * 1000,
    }


def print_table(found):
    waits, held = found["waits_ms"], found["held_ms"]
    median, p99 = statistics.median(waits), statistics.quantiles(waits, n=100)[-1]
    first, last = (statistics.mean(part) for part in (held[:100], held[-100:]))
    rows = {
        "From the SDK to PortAudio: median, p99": f"{median:.0f} ms, {p99:.0f} ms",
        "The stream's own latency": f"{found['latency_ms']:.0f} ms",
        "Both, at the median (target: under 100 ms)": f"{median + found['latency_ms']:.0f} ms",
        "Gaps: a track ran dry, the device ran dry": f"{found['gaps']}, {found['underruns']}",
        "Silences in what came out": found["silences"],
        "Sound short of the clock": f"{found['short_ms']:.0f} ms",
        "Buffer: at first, at last": f"{first:.0f} ms, {last:.0f} ms",
        "Memory: at first, at last": "{:.0f} MiB, {:.0f} MiB".format(*found["memory_mib"]),
        "Rows painted": found["painted"],
        "The app's share of a core": f"{found['cpu']:.0%}",
        "From taking `q` to exit": f"{found['quit_ms']:.0f} ms",
        "Load average, cores": f"{os.getloadavg()[0]:.1f}, {os.cpu_count()}",
    }
    print("| Measured | Result |\n|---|---|")
    print("\n".join(f"| {name} | {value} |" for name, value in rows.items()))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audio", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of scrolling (60)")
    parser.add_argument("--in-process", action="store_true", help="to show why the app does not")
    args = parser.parse_args()
    if not namespace.is_inside():
        if why := namespace.why_no_namespace():
            sys.exit(why)
        install_gateway(print, voice=True)
        again = [sys.executable, "-m", "benchmarks.audio", *sys.argv[1:]]
        sys.exit(subprocess.call(namespace.confined(again)))
    with tempfile.TemporaryDirectory() as folder:
        print_table(measure(args.seconds, Path(folder), in_process=args.in_process))


if __name__ == "__main__":
    main()
