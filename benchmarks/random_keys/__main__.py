"""A long run of random keys. It prints each crash with the steps that led to it."""

import argparse
import asyncio
import faulthandler
import gc
import itertools
import os
import sys
import tempfile
import threading
import traceback
from collections import Counter
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from pinecall_tui.demo.judge_server import JudgeServer
from pinecall_tui.demo.project import ensure_project
from pinecall_tui.screens.frame.keymap import all_bindings
from tests.conftest import INHERITED
from tests.support.gateway import open_gateway
from tests.support.org import Org
from tests.support.proxy import Proxy
from tests.support.random_keys.driver import HANG_S
from tests.support.random_keys.scenes import ROUTES, drive, furnish, key_of

SCENES = [
    *map("-".join, itertools.product(("full", "empty"), ("admin", "qa"), ("online", "offline"))),
    "full-admin-flaky",
    "full-supervisor-online",
    "full-production_token-online",
    "empty-nobody-online",
    "empty-nobody-offline",
]
STEPS_A_ROUTE = 40


@dataclass
class Findings:
    crashes: int = 0
    seen: Counter = field(default_factory=Counter)
    pressed: Counter = field(default_factory=Counter)

    def add_crash(self, error, title, steps=()):
        self.crashes += 1
        print(f"\n== {title}", *steps, "".join(traceback.format_exception(error)), sep="\n")


@contextmanager
def scratch(gateway, *, has_project):
    """Its own homes and working folder, and the scripted judge in place of every provider."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        judge = stack.enter_context(closing(JudgeServer()))
        kept = {name: value for name, value in os.environ.items() if not INHERITED.fullmatch(name)}
        homes = {name: str(folder / name) for name in ("PINECALL_HOME", "PINECALL_TUI_HOME")}
        stack.enter_context(patch.dict(os.environ, kept | homes | judge.variables, clear=True))
        if has_project:
            ensure_project(folder / "work", gateway.environment)
        (folder / "work").mkdir(exist_ok=True)
        stack.enter_context(chdir(folder / "work"))
        yield [value for value in judge.variables.values() if value.startswith("http:")]


async def roam(driver, proxy, network, steps):
    routes = driver.random.sample(list(ROUTES), len(ROUTES)) if driver.app.context else ["", "l"]
    for route in itertools.islice(itertools.cycle(routes), max(steps // STEPS_A_ROUTE, 1)):
        # A hang of the whole process would never reach the driver's own deadline.
        faulthandler.dump_traceback_later(3 * HANG_S, exit=True, file=sys.__stderr__)
        await driver.go_home()
        await driver.follow(route.split())
        if network == "flaky":
            faults = (
                proxy.go_offline,
                lambda: proxy.delay(0.3),
                lambda: proxy.answer(503, times=4),
            )
            driver.random.choice(faults)()
        await driver.wander(STEPS_A_ROUTE)
        if network == "flaky":
            proxy.restore()
    faulthandler.cancel_dump_traceback_later()


async def play(org, scene, seed, steps, findings):
    data, person, network = scene.split("-")
    org.release_all()
    org.gateway.control("give_agents", org=org.id)
    key, driver = key_of(org, person), None
    with (
        closing(Proxy(org.url)) as proxy,
        scratch(org.gateway, has_project=data == "full") as judges,
    ):
        # Seeds take turns at one agent or all, and at each environment.
        options = {"agent": "front-desk" if seed % 2 else None, "also": [org.url, *judges]}
        options["env"] = "production" if seed % 5 == 0 else "sandbox"
        try:
            async with drive(proxy.url, key, f"{seed} {scene}", **options) as driver:
                if network == "offline":
                    await driver.follow("23456791" if key and data == "full" else "")
                    proxy.go_offline()
                await roam(driver, proxy, network, steps)
        except Exception as error:
            findings.add_crash(
                error, f"--seed {seed} --scene {scene}", driver and driver.steps[-25:]
            )
    if driver:
        findings.seen += driver.seen
        findings.pressed += driver.pressed
        print(f"seed {seed}, {scene}: {driver.seen.total()} steps", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.random_keys", description=__doc__)
    parser.add_argument("--seed", type=int, nargs="+", default=[1])
    parser.add_argument("--steps", type=int, default=1000, help="for each seed in each scene")
    parser.add_argument("--scene", nargs="+", choices=SCENES, default=SCENES, metavar="SCENE")
    args, findings = parser.parse_args(), Findings()
    threading.excepthook = lambda thrown: findings.add_crash(thrown.exc_value, "in a thread")
    key_ids = set(all_bindings())
    gc.freeze()
    with open_gateway() as gateway:
        for seed in args.seed:
            orgs = {"empty": Org(gateway), "full": Org(gateway)}
            if any(scene.startswith("full") for scene in args.scene):
                furnish(orgs["full"])
            for scene in args.scene:
                asyncio.run(play(orgs[scene.partition("-")[0]], scene, seed, args.steps, findings))
    print("Steps by screen:", dict(findings.seen.most_common()))
    print("Never chosen:", ", ".join(sorted(key_ids - set(findings.pressed))))
    print(f"{findings.seen.total():,} steps, {findings.crashes} crashes")
    return int(findings.crashes > 0)


if __name__ == "__main__":
    sys.exit(main())
