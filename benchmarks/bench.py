"""What the benchmarks share: orgs on the real gateway, their caches, and the floor beside them."""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from pinecall_tui.store import documents
from pinecall_tui.store.files import Store
from tests.support import lines
from tests.support.gateway import Gateway, open_gateway
from tests.support.org import Org, fill_with_varied_cases
from tests.support.proxy import Proxy
from tests.support.pty_child import DOWN, Child

COMMAND = str(Path(sys.executable).with_name("pinecall-tui"))
FLOOR = [sys.executable, str(Path(__file__).with_name("floor_app.py"))]
SIZE = (120, 40)
PRESSES = 20
SMALL, LARGE = 5_000, 50_000
WAITING = 40
# The line above Cases has this only once Today is cached.
TODAYS_LINE = "Production"


class Row(NamedTuple):
    name: str
    # Which of the floor's metrics it is compared with: launch, key or memory.
    beside: str
    target: float | None = None


@dataclass(frozen=True)
class CaseListing:
    """An org's cases, and the home in which its admin has them cached."""

    org: Org
    url: str
    home: Path

    @property
    def environment(self):
        own = {"PINECALL_URL": self.url, "PINECALL_KEY": self.org.admin}
        homes = {"PINECALL_TUI_HOME": str(self.home), "PINECALL_HOME": str(self.home)}
        return {**os.environ, **own, **homes}

    @property
    def store(self):
        return Store(*(next(self.home.glob(f"{part}/orgs/*")) for part in ("cache", "data")))

    def sync(self):
        subprocess.run([COMMAND, "sync"], env=self.environment, capture_output=True, check=True)

    def configure(self, undo_seconds):
        self.home.mkdir(exist_ok=True)
        (self.home / "config.toml").write_text(f"undo_seconds = {undo_seconds}\n")

    def date_whole_list(self, read_at):
        """The app reads the whole list again once it is ten minutes old."""
        os.utime(self.store.mark_of(documents.WHOLE_LIST), (read_at, read_at))

    def read_today(self):
        command = [COMMAND, "today"]
        subprocess.run(command, env=self.environment, capture_output=True, check=True)

    def app(self, *first_words):
        return launch([COMMAND], [lines.GROUNDED, *first_words], self.environment)


@contextmanager
def launch(command, first_words, env):
    """The program, and the milliseconds that it took to paint all of these words."""
    child = Child(command, SIZE, env)
    try:
        yield child, max(map(child.wait_for, first_words))
    finally:
        child.stop()


def connect(app):
    app.wait_for("● live", 120)
    app.drain(1.5, 10)


def time_keys(child, keys):
    """The median over the keys that repainted something."""
    return statistics.median(filter(None, (child.time_key(key) for key in keys)))


def measure_floor():
    with launch(FLOOR, ["case-020"], os.environ) as (child, frame_ms):
        child.drain(0.3, 2)
        key_ms = time_keys(child, [DOWN] * PRESSES)
        return {"launch": frame_ms, "key": key_ms, "memory": child.peak_mib()}


def report(name, ours, floor="", ratio="", target="", is_met=True):
    missed = "" if is_met else ", missed"
    print(f"| {name} | {ours} | {floor} | {ratio} | {target}{missed} |", flush=True)


def report_pairs(name, pairs, unit, target=None):
    """Each pair is ours and its floor's, from one round."""
    digits = 0 if statistics.median(floor for _, floor in pairs) > 100 else 1
    ours, floor = (
        f"{statistics.median(side):,.{digits}f} {unit}" for side in zip(*pairs, strict=True)
    )
    ratio = statistics.median(ours / floor for ours, floor in pairs)
    wanted = f"{target} x" if target else ""
    report(name, ours, floor, f"{ratio:.2f} x", wanted, not target or ratio <= target)


@dataclass
class Bench:
    gateway: Gateway
    proxy: Proxy
    folder: Path
    rounds: int
    _inboxes: dict[int, CaseListing] = field(default_factory=dict)

    def inbox(self, cases):
        """Synced. Its decisions wait for undo all through a round, so it stays as it is."""
        if cases not in self._inboxes:
            org = Org(self.gateway)
            fill_with_varied_cases(org)
            org.copy_cases(WAITING - len(org.cases("pending")), status="pending")
            org.copy_cases(cases - len(org.cases()))
            org.release_all()
            made = self._inboxes[cases] = CaseListing(org, org.url, self.folder / str(cases))
            made.configure(undo_seconds=600)
            made.sync()
            made.read_today()
        inbox = self._inboxes[cases]
        self.gateway.control("give_agents", org=inbox.org.id)
        return inbox

    def far_inbox(self):
        """The small one, through the proxy."""
        return replace(self.inbox(SMALL), url=self.proxy.url, home=self.folder / "far")

    def beside_floor(self, measure):
        """Report what `measure` gives, {Row: value}, in rounds that alternate with the floor's."""
        rounds = [(measure_floor(), measure()) for _ in range(self.rounds)]
        for row in rounds[0][1]:
            pairs = [(found[row], floor[row.beside]) for floor, found in rounds]
            report_pairs(row.name, pairs, "MiB" if row.beside == "memory" else "ms", row.target)
        return [found for _, found in rounds]


@contextmanager
def open_bench(rounds):
    with (
        open_gateway() as gateway,
        tempfile.TemporaryDirectory() as folder,
        closing(Proxy(gateway.url)) as proxy,
    ):
        yield Bench(gateway, proxy, Path(folder), rounds)
