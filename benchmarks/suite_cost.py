"""What `test` costs beside a bare script that starts a run of 50 goldens and polls it."""

import json
import subprocess
import sys
import time

from benchmarks.bench import COMMAND, SMALL, report_pairs
from tests.support import lines

BARE_SCRIPT = """
import json, os, time, urllib.request

def ask(path, body=None):
    headers = {"Authorization": "Bearer " + os.environ["PINECALL_KEY"], "pinecall-env": "sandbox",
               "Content-Type": "application/json"}
    data = body and json.dumps(body).encode()
    request = urllib.request.Request(os.environ["PINECALL_URL"] + path, data, headers)
    return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))

run = ask("/v1/evals/run", {"agent": "front-desk", "goldens": json.load(open("suite.json"))})
while run["status"] == "running":
    time.sleep(0.5)
    run = ask("/v1/evals/runs/" + run["id"])
raise SystemExit(1 if run["matrix"]["failures"] else 0)
"""
PASSES = {"turns": [{"say": "That is all, thanks."}], "expect": {"says": ["Goodbye"]}}
BREAKS = {"turns": [{"say": lines.GROUNDED}], "expect": {"grounded": True}}
BARE = [sys.executable, "-c", BARE_SCRIPT]
TEST = [COMMAND, "test", "suite.json", "--agent", "front-desk", "--attach"]
GOLDENS = 50
# A pair takes a minute.
MOST_PAIRS = 3


def time_run(command, inbox):
    """Its seconds, and those of them that were not the gateway's own playing of its runs."""
    since = time.time()
    ended = subprocess.run(
        command, cwd=inbox.home, env=inbox.environment, capture_output=True, check=False
    )
    seconds = time.time() - since
    assert ended.returncode == 1 and b"Traceback" not in ended.stderr, ended.stderr
    runs = inbox.org.api()("GET", "/v1/evals/runs")["runs"]
    played = [run["finished_at"] - run["started_at"] for run in runs if run["started_at"] > since]
    return seconds, seconds - sum(played)


def measure_suite(bench):
    inbox = bench.inbox(SMALL)
    inbox.org.hold()
    suite = [(PASSES if at % 5 else BREAKS) | {"name": f"golden-{at}"} for at in range(GOLDENS)]
    (inbox.home / "suite.json").write_text(json.dumps(suite))
    wholes, outsides = [], []
    for at in range(min(bench.rounds, MOST_PAIRS)):
        # Each goes first in turn, since a gateway's first run is its slowest.
        step = -1 if at % 2 else 1
        ours, bare = [time_run(command, inbox) for command in (TEST, BARE)[::step]][::step]
        wholes.append((ours[0], bare[0]))
        outsides.append((ours[1], bare[1]))
    report_pairs(f"`test` on {GOLDENS} goldens (floor: a bare script)", wholes, "s", 1.1)
    report_pairs("Of that, the time outside the gateway's runs", outsides, "s")
