"""What the benchmarks share: an org on the real gateway, its cache, and rounds beside the floor."""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.terminal import DOWN, Child
from tests.support import lines
from tests.support.gateway import open_gateway
from tests.support.org import Org, fill_with_varied_cases
from tests.support.proxy import Proxy

COMMAND = str(Path(sys.executable).with_name("pinecall-tui"))
FLOOR = [sys.executable, str(Path(__file__).with_name("floor_app.py"))]
SIZE = (120, 40)
PRESSES = 20


@dataclass
class Bench:
    org: Org
    proxy: Proxy
    home: Path
    rounds: int

    def environment(self, url=None):
        own = {"PINECALL_URL": url or self.org.url, "PINECALL_KEY": self.org.admin}
        homes = {"PINECALL_TUI_HOME": str(self.home), "PINECALL_HOME": str(self.home)}
        return {**os.environ, **own, **homes}

    def run(self, *argv, url=None, **options):
        env = self.environment(url)
        return subprocess.run([COMMAND, *argv], env=env, capture_output=True, check=True, **options)

    def grow_to(self, cases):
        self.org.copy_cases(cases - len(self.org.cases()))
        self.run("sync")

    @contextmanager
    def launch(self, command, first_words, url=None):
        """The program at its first frame, and the milliseconds that it took."""
        child = Child(command, SIZE, self.environment(url))
        try:
            yield child, child.wait_for(first_words)
        finally:
            child.stop()

    def app(self, url=None):
        return self.launch([COMMAND], lines.GROUNDED, url)

    def floor(self):
        with self.launch(FLOOR, "case-020") as (child, frame_ms):
            child.drain(0.3, 2)
            key_ms = time_keys(child, [DOWN] * PRESSES)
            return {"launch": frame_ms, "key": key_ms, "memory": child.peak_mib()}

    def beside_floor(self, measure):
        """`measure` gives {(row, floor's figure, target ratio): value}. Rounds are interleaved."""
        rounds = [(self.floor(), measure()) for _ in range(self.rounds)]
        for row in rounds[0][1]:
            name, of, target = row
            ours = statistics.median(found[row] for _, found in rounds)
            floor = statistics.median(base[of] for base, _ in rounds)
            ratio = statistics.median(found[row] / base[of] for base, found in rounds)
            unit = "MiB" if of == "memory" else "ms"
            self.report(
                name,
                f"{ours:.0f} {unit}",
                f"{floor:.0f} {unit}",
                f"{ratio:.2f} x",
                f"{target} x",
                ratio <= target,
            )

    def report(self, name, ours, floor="", ratio="", target="", is_met=True):
        print(
            f"| {name} | {ours} | {floor} | {ratio} | {target}{'' if is_met else ', missed'} |",
            flush=True,
        )


def time_keys(child, keys):
    """The median over the keys that repainted something."""
    return statistics.median(filter(None, (child.time_key(key) for key in keys)))


@contextmanager
def open_bench(rounds):
    with (
        open_gateway() as gateway,
        tempfile.TemporaryDirectory() as home,
        closing(Proxy(gateway.url)) as proxy,
    ):
        org = Org(gateway)
        fill_with_varied_cases(org)
        org.copy_cases(32, status="pending")
        # Decisions then stay undoable for the whole of a round, and the inbox stays as it is.
        Path(home, "config.toml").write_text("undo_seconds = 600\n")
        yield Bench(org, proxy, Path(home), rounds)
