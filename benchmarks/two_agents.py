"""`test` on two agents beside the slower of them alone, with a model that takes a second."""

import json
import subprocess
import time

from benchmarks.bench import COMMAND, CaseListing, report_pairs
from pinecall_tui.demo.project import ensure_project
from tests.support.model import Model
from tests.support.org import Org

GOLDENS = {"front-desk": 10, "billing": 8}
HELLO = {"turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}
MODEL_S = 1
TARGET = 1.2
# A pair takes most of a minute.
MOST_PAIRS = 3


def measure_two_agents(bench):
    org, project = Org(bench.gateway), bench.folder / "two-agents"
    environment = CaseListing(org, org.url, bench.folder / "two-agents-home").environment
    ensure_project(project, bench.gateway.environment)
    for agent, number in GOLDENS.items():
        suite = [HELLO | {"name": f"timed-{at}"} for at in range(number)]
        (project / "agents" / agent / "test/goldens/timed.json").write_text(json.dumps(suite))

    def seconds_of(*flags):
        since = time.monotonic()
        command = [COMMAND, "test", "--grep", "timed-", *flags]
        subprocess.run(command, cwd=project, env=environment, capture_output=True, check=True)
        return time.monotonic() - since

    seconds_of("--grep", "timed-0")  # The first command makes the store.
    model = Model(bench.gateway)
    model.delay(MODEL_S, "agent")
    try:
        pairs = [
            (seconds_of(), seconds_of("--agent", "front-desk"))
            for _ in range(min(bench.rounds, MOST_PAIRS))
        ]
    finally:
        model.restore()
        org.release_all()
    report_pairs("`test` on two agents (floor: the slower alone)", pairs, "s", TARGET)
