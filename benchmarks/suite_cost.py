"""What `test` costs beside a bare script that starts a run of 50 goldens and polls it.

Run it from the repository: `.venv/bin/python -m benchmarks.suite_cost [PAIRS]`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import lines
from tests.support.gateway import open_gateway
from tests.support.org import Org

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
HOLDS = {"turns": [{"say": "That is all, thanks."}], "expect": {"says": ["Goodbye"]}}
BREAKS = {"turns": [{"say": lines.GROUNDED}], "expect": {"grounded": True}}
TEST = ["-m", "pinecall_tui", "test", "suite.json", "--agent", "front-desk", "--attach"]


def seconds_of(arguments: list[str], folder: str, org: Org) -> float:
    own = {"PINECALL_URL": org.url, "PINECALL_KEY": org.admin}
    homes = {"PINECALL_HOME": folder, "PINECALL_TUI_HOME": folder}
    command, env = [sys.executable, *arguments], os.environ | own | homes
    since, cpu_before = time.monotonic(), sum(os.times()[2:4])
    ended = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False)
    assert ended.returncode == 1 and b"Traceback" not in ended.stderr, ended.stderr
    seconds = time.monotonic() - since
    # On a busy machine the gateway's own time swamps the client's, so each is given apart.
    [run] = org.api()("GET", "/v1/evals/runs?limit=1")["runs"]
    outside = seconds - (run["finished_at"] - run["started_at"])
    cpu = sum(os.times()[2:4]) - cpu_before
    print(f"  {seconds:.1f} s: {outside:.1f} s outside the run, {cpu:.1f} s of CPU", flush=True)
    return seconds


def main(pairs: int) -> None:
    suite = [(HOLDS if at % 5 else BREAKS) | {"name": f"golden-{at}"} for at in range(50)]
    with open_gateway() as gateway, tempfile.TemporaryDirectory() as folder:
        org = Org(gateway)
        org.hold()
        Path(folder, "suite.json").write_text(json.dumps(suite))
        for _ in range(pairs):
            bare, ours = (seconds_of(one, folder, org) for one in (["-c", BARE_SCRIPT], TEST))
            print(f"bare {bare:.1f} s, test {ours:.1f} s, ratio {ours / bare:.2f}", flush=True)
        org.release_all()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
